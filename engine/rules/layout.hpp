#pragma once

#include "rules/ordering.hpp"
#include "rules/rule_book.hpp"

namespace takt::detail {

/// The execution order of every rule in a schedule. `Plan` and `Outline` are both built from this.
struct RuleLayout {
    /// Throws `Error` for an unknown stage. `rules` must have been through `prepare`.
    RuleLayout(const std::vector<Rule>& rules, const Settings& settings);

    std::vector<std::vector<Ordered>> systems;  ///< For each stage of the list.
    std::vector<Ordered> translators;
    std::vector<Ordered> invariants;
    std::vector<Ordered> resolvers;
    std::vector<Ordered> constraints;
    std::vector<Ordered> handlers;
    std::vector<IneffectiveOrdering> idle_orderings;
    std::vector<Cycle> cycles;
};

/// Checks names and options, and copies the settings that members inherit from their compound
/// systems. Defined in prepare.cpp.
void prepare(std::vector<Rule>& rules);

}  // namespace takt::detail
