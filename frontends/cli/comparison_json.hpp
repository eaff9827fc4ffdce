#pragma once

#include <takt/comparison.hpp>
#include <takt/json_object.hpp>

namespace takt::frontend {

/// Adds what `verify --json` and `diff --json` print. `sides` names the two values of a field.
void add_comparison(JsonObject& object, const Comparison& comparison,
                    std::array<const char*, 2> sides);

/// The exit status. Damage is bad input, where a cut is a check that failed.
inline int status_of(const Comparison& comparison, bool damaged) {
    return comparison.ok() ? 0 : damaged && !comparison.divergence ? 2 : 1;
}

inline bool is_damaged(const Archive& archive) {
    return !archive.defect().empty() && !archive.is_cut_off();
}

}  // namespace takt::frontend
