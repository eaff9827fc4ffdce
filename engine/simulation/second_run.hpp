#pragma once

#include <takt/simulation.hpp>

namespace takt::detail {

/// Runs the stages of a tick, and then again in a copy that was saved and loaded, lies elsewhere in
/// memory and uses other threads. If the two differ, `report` gets a failure that names the rule.
void run_twice(Simulation& sim, Duration elapsed, TickReport& report);

}  // namespace takt::detail
