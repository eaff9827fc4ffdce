#pragma once

#include <takt/schedule.hpp>

namespace takt {

/// A conflict, with what it means for the two systems and how to fix it.
struct ExplainedConflict : Conflict {
    std::string meaning;
    std::string remedy;
};

/// A system that may access anything, because it or a rule that it calls declares no access.
struct UndeclaredSystem {
    std::string system;
    Stage stage;
    std::string message;
};

/// Everything that `takt doctor` finds in a schedule. An invalid schedule is reported, not thrown.
///
///     const takt::Diagnosis diagnosis{schedule};
///     for (const auto& conflict : diagnosis.conflicts) { std::cout << conflict.meaning; }
struct Diagnosis {
    explicit Diagnosis(const Schedule& schedule);

    /// Returns the number of problems. An undeclared system and its conflicts count as one.
    [[nodiscard]] std::size_t findings() const;

    [[nodiscard]] std::vector<const PlannedSystem*> systems_in(const Stage& stage) const;
    [[nodiscard]] bool in_fixed_loop(const Stage& stage) const;

    Outline outline;
    std::vector<Stage> fixed_loop;
    std::vector<ExplainedConflict> conflicts;
    std::vector<UndeclaredSystem> undeclared;

    /// Why the schedule cannot be built, other than a cycle. If set, nothing further was examined.
    std::optional<std::string> refusal;
};

/// Returns "write/write", "write/read", "read/write" or "undeclared".
const char* to_string(Conflict::Kind kind);

}  // namespace takt
