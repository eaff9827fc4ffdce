// Finding and trying a player's actions.

#pragma once

#include "rules/plan.hpp"

#include <takt/match.hpp>

namespace takt::detail {

/// All that the rules list for a player, or can list by themselves, given this world.
std::vector<Value> options_in(const Plan& plan, const World& world, Entity player);

/// Ticks with one action, and goes back if nothing at all came of it. Gives whether it was
/// accepted. `played` may be null.
bool attempt(Simulation& sim, Entity player, ValueView action, Duration elapsed, Played* played);

/// A fork that logs nothing.
Simulation quiet_fork(const Simulation& sim);

}  // namespace takt::detail
