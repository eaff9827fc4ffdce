#pragma once

#include <takt/comparison.hpp>

namespace takt::frontend {

/// Damage is bad input, where a cut is a check that failed.
inline int status_of(const Comparison& comparison, bool damaged) {
    return comparison.ok() ? 0 : damaged && !comparison.divergence ? 2 : 1;
}

inline bool is_damaged(const Archive& archive) {
    return !archive.defect().empty() && !archive.is_cut_off();
}

}  // namespace takt::frontend
