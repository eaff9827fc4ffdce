#pragma once

#include <takt/value.hpp>

namespace takt::detail {

/// A submitted action.
struct Input {
    Input() = default;
    Input(Entity by, ValueView what) : actor{by}, action{what} {}
    Entity actor;
    Value action;
};

}  // namespace takt::detail
