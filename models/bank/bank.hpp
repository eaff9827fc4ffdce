#pragma once

#include <takt/model.hpp>

namespace takt::models {

/// Accounts that pay each other. An account opens when an input first names it, even if that
/// transfer is then rejected, so `total` is always `accounts` times `opening`.
Model bank();

}  // namespace takt::models
