#pragma once

// What can be read from a schedule without running it.

#include <takt/describe.hpp>
#include <takt/error.hpp>
#include <takt/stage.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace takt {

/// Which function of `Schedule` registered a system.
enum class SystemKind : std::uint8_t {
    callback,
    query,  ///< An `each` or an agent.
    chunked,
    pipeline,
    compound,
    passive,  ///< Has no body, and exists only to own rows and have parts.
};
TAKT_DESCRIBE_ENUM(SystemKind, callback, query, chunked, pipeline, compound, passive)

/// A system's id within its simulation. A reload that changes only the system's body keeps the id.
/// Ids are never reused.
using SystemId = std::uint64_t;

/// A system's position in the tick. A compound system has no position; only its members do.
struct PlannedSystem {
    std::string name;
    Stage stage;
    std::size_t position = 0;  ///< Within its stage, from 0.
    SystemKind kind = SystemKind::passive;
    std::string group;  ///< The compound system that this system is a member of, if any.
    SourceLocation where;

    /// The systems that `before` and `after` order directly ahead of this system.
    std::vector<std::string> predecessors;
    SystemId id = 0;
};

/// A `before` or `after` that has no effect.
struct IneffectiveOrdering {
    enum class Cause : std::uint8_t {
        missing,     ///< The target system, or the target rule of the same kind, does not exist.
        redundant,   ///< The target is in another stage, and the stages already run in that order.
        impossible,  ///< The target is in another stage, and the stages run in the opposite order.
    };

    std::string rule;
    bool before = false;  ///< False for an `after`.
    std::string target;
    Cause cause = Cause::missing;
    std::string message;  ///< Includes the rule's source location, and how to fix the ordering.
};

/// Another name for `IneffectiveOrdering`.
using IdleOrdering = IneffectiveOrdering;

/// Rules whose orderings form a cycle. Building a simulation from them throws.
struct Cycle {
    std::vector<std::string> rules;  ///< All rules in the cycle, in registration order.
    std::vector<std::pair<std::string, std::string>> orderings;  ///< Pairs of (earlier, later).
    std::string message;
};

/// The order in which a schedule runs, from the same sort that ticks use. Access is not included.
///
///     for (const takt::PlannedSystem& system : schedule.outline().systems) { ... }
struct Outline {
    std::vector<Stage> stages;
    std::vector<PlannedSystem> systems;  ///< By stage, then by position.
    std::vector<IneffectiveOrdering> idle_orderings;
    std::vector<Cycle> cycles;

    /// Throws `Error` if there is no such system.
    [[nodiscard]] const PlannedSystem& at(std::string_view system) const;
};

/// Two systems of one stage that access the same type. Both still run, and no update is lost. A
/// conflict shows where to expect a stale read, a chained rewrite or a rejected set.
struct Conflict {
    enum class Kind : std::uint8_t {
        write_write,
        write_read,  ///< The first writes what the second reads.
        read_write,  ///< The first reads what the second writes.
        undeclared,  ///< One of the systems may access anything. The key is "*".
    };

    Stage stage;
    std::string first;  ///< The system that is earlier in plan order.
    std::string second;
    std::string key;  ///< The name of the type.
    Kind kind = Kind::write_write;
};

}  // namespace takt
