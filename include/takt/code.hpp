#pragma once

#include <takt/describe.hpp>

#include <cstdint>
#include <iosfwd>
#include <string>

namespace takt {

/// Why a set was rejected, or a rule was skipped or failed. Names and numbers never change.
enum class Code : std::uint8_t {
    none = 0,                ///< Accepted.
    requirement = 1,         ///< A `require` did not hold.
    changed = 2,             ///< A `require_unchanged` did not hold.
    invariant = 3,           ///< A row broke an invariant.
    constraint = 4,          ///< The set broke a constraint.
    refused = 5,             ///< An acceptor rejected the operation, or a session the action.
    dropped = 6,             ///< A resolver dropped the set.
    write_conflict = 7,      ///< Another set or a rewrite had changed the target of a `set`.
    overflow = 8,            ///< A sum does not fit its field.
    does_not_fit = 9,        ///< An amount or value does not fit its field.
    absent = 10,             ///< The row does not exist.
    present = 11,            ///< The row to insert already exists.
    gone = 12,               ///< The entity was destroyed, or never existed.
    name_taken = 13,         ///< Another entity has that name.
    foreign_handle = 14,     ///< A provisional handle came from another set.
    not_owner = 15,          ///< Only the row's owner may change it.
    owner_refused = 16,      ///< The owner refused the row's creation or removal.
    no_acceptor = 17,        ///< The operation has no acceptor.
    too_deep = 18,           ///< Operations were nested more than 64 deep.
    cascade_limit = 19,      ///< Handlers went past the limit of rounds or the budget of sets.
    threw = 20,              ///< A rule threw an exception.
    dependency_failed = 21,  ///< A rule that this one is ordered after failed.
    disabled = 22,           ///< The system is disabled.
    not_due = 23,            ///< The system runs periodically, and is not due now.
    condition_false = 24,    ///< The system's run condition did not hold.
    no_match = 25,           ///< No entity matches the system's query.
    no_change = 26,          ///< The system's change filter found no new changes.
    no_tasks = 27,           ///< A chunked system was given no tasks.
    nondeterministic = 28,   ///< A rule behaved differently when its tick was rerun.
};

TAKT_DESCRIBE_ENUM(Code, none, requirement, changed, invariant, constraint, refused, dropped,
                   write_conflict, overflow, does_not_fit, absent, present, gone, name_taken,
                   foreign_handle, not_owner, owner_refused, no_acceptor, too_deep, cascade_limit,
                   threw, dependency_failed, disabled, not_due, condition_false, no_match,
                   no_change, no_tasks, nondeterministic)

/// Returns the code's name, such as "write_conflict".
std::string to_string(Code code);
std::ostream& operator<<(std::ostream& out, Code code);

}  // namespace takt
