// Switches a simulation to new rules.

#pragma once

#include "simulation/reload/reload.hpp"

namespace takt::detail {

/// Applies one reload between two ticks, and logs the result.
ReloadReport reload_now(SimulationState& state, const ReloadRequest& request,
                        const std::function<void(const Simulation&)>& vet = {});

/// Switches to a plan that is already built. If it throws `Error`, nothing has changed.
void switch_rules(SimulationState& state, const std::shared_ptr<const Plan>& plan);

}  // namespace takt::detail
