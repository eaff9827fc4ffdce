#pragma once

#include <takt/code.hpp>
#include <takt/error.hpp>
#include <takt/value.hpp>

#include <chrono>
#include <string>
#include <vector>

namespace takt {
namespace detail {
struct SimulationState;
}

/// A rejection, skip or failure. All but `where` and `detail` is the same on every machine.
struct Explanation {
    Code code = Code::none;
    std::string reason;
    std::string rule;      ///< The rule behind it: the invariant that broke, the system that threw.
    SourceLocation where;  ///< Where that rule was registered.
    std::string detail;    ///< The text of the exception, if there was one.
    std::string stage;
    std::string origin;  ///< The system, agent or handler that proposed; "submitted"; or "host".
    Entity actor;        ///< The set's actor, or the entity that the rule was running for.
};

/// One line for a log, with the rule's place in the source.
std::string to_string(const Explanation& explanation);

/// What became of one submitted action or host edit. If it was accepted, the explanation holds only
/// the actor.
///
///     if (!receipt.accepted) { std::cout << receipt.reason; }
struct Receipt : Explanation {
    bool accepted = false;
    std::vector<Entity> spawned;  ///< The real ids of what the set spawned, in order.
    Value result;                 ///< What the set's last acceptor to return something returned.
};

/// What an agent learns of one of its actions. It is part of the world, so it holds nothing that
/// differs between machines.
struct AgentReceipt {
    bool accepted = false;
    Code code = Code::none;
    std::string reason;
    std::string rule;
    Value result;
};

/// An event of an accepted set, or one that a constraint raised.
struct Event {
    Value value;
    Entity actor;  ///< Of the set that it came from.
};

/// What happened in a tick or a host edit. Each list is in the order of events.
struct Report {
    std::uint64_t accepted_sets = 0;
    std::vector<Explanation> rejections;  ///< Every rejected set and rewrite.
    std::vector<Explanation> failures;    ///< Every throw, and every runaway cascade.
    std::vector<Explanation> skips;       ///< Systems and handlers that did not run.
    std::vector<Event> events;

    /// The events of one type.
    template <class E>
    [[nodiscard]] std::vector<E> events_of() const {
        std::vector<E> found;
        for (const Event& event : events) {
            if (const E* value = event.value.try_as<E>()) {
                found.push_back(*value);
            }
        }
        return found;
    }
};

/// One system's turn in one run of its stage.
struct SystemTurn {
    std::string_view stage;
    std::string_view system;

    /// `none` if it ran, and `threw` if it failed. Any other says why it was skipped.
    Code code = Code::none;
};

/// How long a stage or a piece of its work took on the wall clock.
struct Timing {
    std::string_view stage;
    std::string_view name;  ///< A system, or a phase such as "validate". Empty for the whole stage.
    bool is_system = false;
    unsigned thread = 0;  ///< 0 is the one that called `tick`.
    std::chrono::steady_clock::time_point start;
    std::chrono::steady_clock::duration length;
};

/// What became of a reload. If it was refused, nothing has changed.
struct ReloadReport {
    std::string name;  ///< The script's. Empty for definitions in C++.
    bool applied = false;
    std::string error{};
    // Rules of every kind, by name. The others have kept their ids and places.
    std::vector<std::string> added{};
    std::vector<std::string> renewed{};  ///< Their query or stage has changed.
    std::vector<std::string> removed{};
    std::vector<std::string> migrated{};  ///< The types whose fields have changed.
};

/// What `Simulation::tick` gives.
///
///     for (const takt::Explanation& failure : sim.tick().failures) { log(to_string(failure)); }
struct TickReport : Report {
    std::uint64_t tick = 0;
    std::uint64_t fixed_steps = 0;
    std::uint64_t dropped_steps = 0;  ///< Whole steps past the cap, which never run.
    std::vector<Receipt> receipts;    ///< One for each submitted action, in submission order.
    std::vector<SystemTurn> turns;  ///< Every system that has a body, in plan order, step by step.
    std::vector<Timing> timings;    ///< Empty unless `Options::timed` is set.
    std::vector<ReloadReport> reloads;  ///< Those that were queued before it, in order.

private:
    friend detail::SimulationState;

    std::shared_ptr<const void>
        names_;  ///< Keeps those in `turns` and `timings` alive, in a copy too.
};

/// What `Simulation::edit` gives: the edit's receipt, and what its events led to.
struct EditReport : Receipt, Report {};

}  // namespace takt
