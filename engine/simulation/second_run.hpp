#pragma once

#include <takt/simulation.hpp>

namespace takt::detail {

/// Runs a tick's stages, then again in a saved and loaded copy with other addresses and another
/// thread count. If the runs differ, adds a failure that names the rule to `report`.
void run_twice(Simulation& sim, Duration elapsed, TickReport& report);

}  // namespace takt::detail
