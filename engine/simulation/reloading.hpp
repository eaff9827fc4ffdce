// Puts new rules in force in a simulation.

#pragma once

#include "reload/reload.hpp"

namespace takt::detail {

/// Reads a script now, for a reload later.
ReloadRequest request_for_file(const std::string& path);

/// May throw `Error` to refuse new rules, given the world that they would get.
using Vet = std::function<void(const std::shared_ptr<const Plan>&, const World&)>;

/// Applies one between two ticks, and logs the result.
ReloadReport reload_now(SimulationState& state, const ReloadRequest& request, const Vet& vet = {});

/// Goes over to rules that have been built before. If it throws `Error`, nothing has changed.
void switch_rules(SimulationState& state, const std::shared_ptr<const Plan>& plan);

}  // namespace takt::detail
