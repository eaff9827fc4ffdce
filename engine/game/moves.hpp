// Finding and trying a player's actions.

#pragma once

#include "rules/plan.hpp"

#include <takt/match.hpp>

namespace takt::detail {

/// Implements `Match::players`.
std::vector<Entity> players_in(const Plan& plan, const World& world);

/// Returns a player's candidate actions: from the game's listers, or else by enumerating the type.
std::vector<Value> options_in(const Plan& plan, const World& world, Entity player);

/// Returns whether the game lists exactly the legal actions of this type, not just candidates.
bool is_listed_exactly(const Plan& plan, const TypeInfo& action);

/// Runs a tick with `action` unless it would be rejected, and returns whether it was accepted.
/// Throws `Error` if the action is rejected although the game listed it as legal.
bool play_if_legal(Simulation& sim, Entity player, ValueView action);

/// Runs a tick with one action. Undoes the tick if it accepted no set and emitted no event.
PlayResult attempt(Simulation& sim, Entity player, ValueView action, Duration elapsed);

/// Returns a fork that logs nothing.
Simulation quiet_fork(const Simulation& sim);

}  // namespace takt::detail
