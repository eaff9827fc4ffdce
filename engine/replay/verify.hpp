#pragma once

#include "schedule/tick_inputs.hpp"

#include <takt/comparison.hpp>

namespace takt::detail {

/// Holds a replay to more than its own word.
struct Oversight {
    /// The world to start from, in place of the replay's. It is left as the last one.
    World world;

    /// Why these inputs may not follow this world. Empty if they may.
    std::function<std::string(const TickInputs&, const World&)> objection;
};

void require_replay(const Archive& archive);

/// As `verify`. `oversight` may be null.
Comparison verify_under(const Archive& replay, const std::shared_ptr<const Plan>& plan,
                        const Options& options, Oversight* oversight);

}  // namespace takt::detail
