#pragma once

#include "state/json_parts.hpp"

namespace takt::detail {

/// Like `display::in_words`, but leaves out the fields that `omits` names.
std::string words_without(const Reader& world, ValueView value, const Omits& omits);

}  // namespace takt::detail
