// Finding and trying a player's actions.

#pragma once

#include "rules/plan.hpp"

#include <takt/match.hpp>

namespace takt::detail {

/// As `Match::players`.
std::vector<Entity> players_in(const Plan& plan, const World& world);

/// All that the rules list for a player, or can list by themselves, given this world.
std::vector<Value> options_in(const Plan& plan, const World& world, Entity player);

/// Whether the rules' list for a type of action is of exactly the legal ones.
bool is_listed_exactly(const Plan& plan, const TypeInfo& action);

/// Ticks with one of a player's options, unless it would be rejected. Throws `Error` if it is
/// rejected though it was listed as legal.
bool play_if_legal(Simulation& sim, Entity player, ValueView action);

/// Ticks with one action, and goes back if nothing at all came of it.
Played attempt(Simulation& sim, Entity player, ValueView action, Duration elapsed);

/// A fork that logs nothing.
Simulation quiet_fork(const Simulation& sim);

}  // namespace takt::detail
