#pragma once

#include "tick/tick_inputs.hpp"

#include <takt/comparison.hpp>

namespace takt::detail {

/// Extra checks for an untrusted replay, beyond agreement with its own hashes.
struct ReplayChecks {
    /// The world to start from, in place of the replay's. Receives the final world.
    World world;

    /// Returns why these inputs are not allowed after this world, or "" if they are.
    std::function<std::string(const TickInputs&, const World&)> objection;
};

class ReplayReader;

/// Explains the tick that `sim` has just run differently. If the replay has full detail, `sim` must
/// have traced the tick. May advance the reader.
Divergence divergence_after(ReplayReader& reader, const Simulation& sim);

void require_replay(const Archive& archive);

/// Like `verify`, with extra checks. `checks` may be null.
Comparison verify_under(const Archive& replay, const std::shared_ptr<const Plan>& plan,
                        const Options& options, ReplayChecks* checks);

}  // namespace takt::detail
