#pragma once

// What can be read from a schedule without running it.

#include <takt/describe.hpp>
#include <takt/error.hpp>
#include <takt/stage.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace takt {

/// Which function of `Schedule` has registered a system.
enum class SystemKind : std::uint8_t {
    callback,
    query,  ///< An `each` or an agent.
    chunked,
    pipeline,
    compound,
    passive,  ///< It has no body, and exists to own rows and have parts.
};
TAKT_DESCRIBE_ENUM(SystemKind, callback, query, chunked, pipeline, compound, passive)

/// A system's number in its simulation. A reload that only swaps its body keeps it, and none is
/// used twice.
using SystemId = std::uint64_t;

/// A system's place in the tick. A compound system has none: its members do.
struct PlannedSystem {
    std::string name;
    Stage stage;
    std::size_t position = 0;  ///< Within its stage, from 0.
    SystemKind kind = SystemKind::passive;
    std::string group;  ///< The compound system that it is a member of, if any.
    SourceLocation where;

    /// The systems that `before` and `after` put directly ahead of it.
    std::vector<std::string> predecessors;
    SystemId id = 0;
};

/// A `before` or `after` that has no effect.
struct IdleOrdering {
    enum class Cause : std::uint8_t {
        missing,     ///< There is no such system or, for another kind of rule, no such rule.
        redundant,   ///< The target is in another stage, and the stages already give that order.
        impossible,  ///< The target is in another stage, and the stages give the opposite order.
    };

    std::string rule;
    bool before = false;  ///< Else it is an `after`.
    std::string target;
    Cause cause = Cause::missing;
    std::string message;  ///< With the rule's place, and how to mend it.
};

/// Rules that each wait for the others. Building a simulation refuses them.
struct Cycle {
    std::vector<std::string> rules;  ///< All that are caught in it, in registration order.
    std::vector<std::pair<std::string, std::string>> orderings;  ///< Among them: earlier, later.
    std::string message;
};

/// The order of a schedule, from the sort that the runner uses. It says nothing about access.
///
///     for (const takt::PlannedSystem& system : schedule.outline().systems) { ... }
struct Outline {
    std::vector<Stage> stages;
    std::vector<PlannedSystem> systems;  ///< By stage, then by position.
    std::vector<IdleOrdering> idle_orderings;
    std::vector<Cycle> cycles;

    /// Throws `Error` if there is no such system.
    [[nodiscard]] const PlannedSystem& at(std::string_view system) const;
};

/// Two systems of one stage that touch the same type. Both still run, and no update is lost: it
/// tells you where to expect a stale read, a chained rewrite or a rejected set.
struct Conflict {
    enum class Kind : std::uint8_t {
        write_write,
        write_read,  ///< The first writes what the second reads.
        read_write,  ///< The first reads what the second writes.
        undeclared,  ///< One of them may touch anything. The key is "*".
    };

    Stage stage;
    std::string first;  ///< The earlier in plan order.
    std::string second;
    std::string key;  ///< The name of the type.
    Kind kind = Kind::write_write;
};

}  // namespace takt
