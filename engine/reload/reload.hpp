// A reload builds new rules, carries the world over to them, and only then changes the simulation.

#pragma once

#include <takt/detail/input.hpp>
#include "reload/inbox.hpp"
#include "rules/plan.hpp"

#include <takt/simulation.hpp>

namespace takt::detail {

// revise.cpp. These throw `Error` if the rules are unsound.

/// The rules that `request` makes of `plan`. Fills in the source and the rules of `result`.
std::shared_ptr<const Plan> revise(const Plan& plan, const ReloadRequest& request,
                                   ReloadReport& result);

/// The rules that a file was written under, given those that it began with.
std::shared_ptr<const Plan> rules_as_saved(const std::shared_ptr<const Plan>& plan,
                                           const Sources& sources);

// carry_over.cpp

/// Whether a parameter whose default has changed takes it.
enum class NewDefaults : std::uint8_t { apply, ignore };

/// Makes a world and a queue of `from` fit `to`, and gives the types that were migrated. Costs
/// nothing for each row unless there are any. If it throws `Error`, they may be half done.
std::vector<std::string> carry_over(World& world, InputQueue& queue, const Plan& from,
                                    const std::shared_ptr<const Plan>& to,
                                    NewDefaults new_defaults = NewDefaults::apply);

}  // namespace takt::detail
