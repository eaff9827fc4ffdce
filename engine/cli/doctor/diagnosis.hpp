#pragma once

#include <takt/model.hpp>

#include <iosfwd>

namespace takt::detail {

struct ExplainedConflict : Conflict {
    std::string meaning;
    std::string mend;
};

struct UndeclaredSystem {
    std::string system;
    Stage stage;
    std::string message;
};

/// All that `takt doctor` finds in a model's schedule.
struct Diagnosis {
    explicit Diagnosis(const Model& examined);

    /// The conflicts of an undeclared system count as one finding, with it.
    [[nodiscard]] std::size_t findings() const;

    [[nodiscard]] std::vector<const PlannedSystem*> systems_in(const Stage& stage) const;
    [[nodiscard]] bool in_fixed_loop(const Stage& stage) const;

    std::string model;
    Outline outline;
    std::vector<Stage> fixed_loop;
    std::vector<ExplainedConflict> conflicts;
    std::vector<UndeclaredSystem> undeclared;

    /// Why the schedule cannot be built, other than a cycle. What lies behind it is not examined.
    std::optional<std::string> refusal;
};

const char* to_string(Conflict::Kind kind);

// Each is in the file of its name.
void print_text(std::ostream& out, const Diagnosis& diagnosis);
void print_json(std::ostream& out, const Diagnosis& diagnosis);
void print_dot(std::ostream& out, const Diagnosis& diagnosis);

}  // namespace takt::detail
