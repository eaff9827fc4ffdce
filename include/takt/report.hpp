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

/// A rejection, skip or failure. Only `where` and `detail` can differ between machines.
struct Explanation {
    Code code = Code::none;
    std::string reason;
    std::string rule;      ///< The responsible rule, such as the broken invariant or failed system.
    SourceLocation where;  ///< Where that rule was registered.
    std::string detail;    ///< The text of the exception, if there was one.
    std::string stage;
    std::string origin;  ///< The system, agent or handler that proposed; "submitted"; or "host".
    Entity actor;        ///< The set's actor, or the entity that the rule was running for.
};

/// Returns one line for a log, including the rule's source location.
std::string to_string(const Explanation& explanation);

/// The outcome of one submitted action or host edit. If it was accepted, `actor` is the only
/// `Explanation` field that is set.
///
///     if (!receipt.accepted) { std::cout << receipt.reason; }
struct Receipt : Explanation {
    bool accepted = false;
    std::vector<Entity> spawned;  ///< The real ids of the entities that the set spawned, in order.
    Value result;                 ///< The last value that one of the set's acceptors returned.
};

/// The outcome of one of an agent's actions. It is stored in the world, so it holds nothing that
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
    Entity actor;  ///< The actor of the set that the event came from.
};

/// What happened in a tick or a host edit. Each list is in order of occurrence.
struct Report {
    std::uint64_t accepted_sets = 0;
    std::vector<Explanation> rejections;  ///< Every rejected set and rewrite.
    std::vector<Explanation> failures;    ///< Every exception and every runaway handler cascade.
    std::vector<Explanation> skips;       ///< Systems and handlers that did not run.
    std::vector<Event> events;

    /// Returns the events of type `E`.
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

/// The outcome for one system in one run of its stage.
struct SystemTurn {
    std::string_view stage;
    std::string_view system;

    /// `none` if the system ran, and `threw` if it failed. Any other code says why it was skipped.
    Code code = Code::none;
};

/// How long a stage or a piece of its work took on the wall clock.
struct Timing {
    std::string_view stage;
    std::string_view name;  ///< A system, or a phase such as "validate". Empty for the whole stage.
    bool is_system = false;
    unsigned thread = 0;  ///< 0 is the thread that called `tick`.
    std::chrono::steady_clock::time_point start;
    std::chrono::steady_clock::duration length;
};

/// The outcome of a reload. A refused reload changes nothing.
struct ReloadReport {
    std::string name;  ///< The script's name. Empty for definitions in C++.
    bool applied = false;
    std::string error{};
    // The names of affected rules, of every kind. Unlisted rules keep their ids and positions.
    std::vector<std::string> added{};
    std::vector<std::string> renewed{};  ///< Rules whose query or stage has changed.
    std::vector<std::string> removed{};
    std::vector<std::string> migrated{};  ///< The types whose fields have changed.
};

/// The result of `Simulation::tick`.
///
///     for (const takt::Explanation& failure : sim.tick().failures) { log(to_string(failure)); }
struct TickReport : Report {
    std::uint64_t tick = 0;
    std::uint64_t fixed_steps = 0;
    std::uint64_t dropped_steps = 0;  ///< Steps beyond `Schedule::set_max_steps`, which never run.
    std::vector<Receipt> receipts;    ///< One for each submitted action, in submission order.
    std::vector<SystemTurn> turns;  ///< Every system that has a body, in plan order, step by step.
    std::vector<Timing> timings;    ///< Empty unless `Options::timed` is set.
    std::vector<ReloadReport> reloads;  ///< The reloads queued before this tick, in order.

private:
    friend detail::SimulationState;
    /// Keeps the names in `turns` and `timings` alive, even in a copy of the report.

    std::shared_ptr<const void> names_;
};

/// The result of `Simulation::edit`: the edit's receipt, and a report of what its events caused.
struct EditReport : Receipt, Report {};

}  // namespace takt
