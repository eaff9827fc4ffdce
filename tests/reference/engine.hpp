#pragma once

// A scenario on the engine.

#include "reference/scenario.hpp"

#include <takt/takt.hpp>

#include <atomic>

namespace reference::engine {

/// The scenario must outlive them.
takt::Schedule rules_for(const Scenario& scenario, const Tuning& tuning);

/// Defines again the rules that a tuning has a say in, but for "drift".
void retune(takt::Schedule& rules, const Scenario& scenario, const Tuning& tuning);

/// "drift", in Lua.
std::string drift_script(const Tuning& tuning);

/// Counts down with each call of a rule that may throw. The one that finds it at 0 does.
std::atomic<std::int64_t>& calls_until_throw();

takt::World first_world(const Scenario& scenario);
std::vector<std::uint32_t> scripts_of(const Tick& tick, Source source);
void submit(takt::Simulation& sim, const Tick& tick);

Trace trace_of(const takt::World& world);
Trace trace_of(const takt::TickReport& report, const takt::World& after);

}  // namespace reference::engine
