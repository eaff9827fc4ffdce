#pragma once

#include "state/json_object.hpp"

#include <takt/comparison.hpp>

namespace takt::detail {

/// Adds what `verify --json` and `diff --json` print. `sides` names the two values of a field.
void add_comparison(JsonObject& object, const Comparison& comparison,
                    std::array<const char*, 2> sides);

}  // namespace takt::detail
