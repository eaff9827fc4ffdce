#pragma once

#include <takt/value.hpp>

namespace takt::detail {

/// A submitted action.
struct Input {
    Entity actor;
    Value action;
};

}  // namespace takt::detail
