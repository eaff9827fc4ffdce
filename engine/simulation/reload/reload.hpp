// A reload builds new rules, carries the world over to them, and only then changes the simulation.

#pragma once

#include <takt/detail/input.hpp>
#include "rules/plan.hpp"
#include "simulation/reload/inbox.hpp"

#include <takt/simulation.hpp>

namespace takt::detail {

// revise.cpp. These throw `Error` if the new rules are invalid.

/// Returns the plan that results from `request`. Fills in the name and rule lists of `result`.
std::shared_ptr<const Plan> revise(const Plan& plan, const ReloadRequest& request,
                                   ReloadReport& result);

/// Returns the rules that a file with these `sources` was written under, starting from `plan`.
std::shared_ptr<const Plan> rules_as_saved(const std::shared_ptr<const Plan>& plan,
                                           const ScriptSources& sources);

// carry_over.cpp

/// Whether a parameter takes its new default when a reload changes the default.
enum class NewDefaults : std::uint8_t { apply, ignore };

/// Converts a world and a queue from the rules `from` to `to`, and returns the migrated types. Does
/// no per-row work unless a type migrates. If it throws `Error`, both may be half converted.
std::vector<std::string> carry_over(World& world, InputQueue& queue, const Plan& from,
                                    const std::shared_ptr<const Plan>& to,
                                    NewDefaults new_defaults = NewDefaults::apply);

}  // namespace takt::detail
