// Decides whether a system runs.

#include "tick/proposer.hpp"

#include <takt/text.hpp>

#include <algorithm>

namespace takt::detail {

/// Returns the reason not to run the system, or else `Code::none` after creating its chunks.
Code Proposer::admit(const SystemPlan& system, SystemWork& work) {
    const Rule& rule = *system.rule;
    work.failed = nullptr;
    for (std::size_t i = 0; any_failed_ && i != system.predecessors.size(); ++i) {
        if (const Rule* failed = stage_->systems[system.predecessors[i]].failed) {
            work.failed = failed;
            return Code::dependency_failed;
        }
    }
    if (!rule.callable || (!transaction_.staged().disabled.empty() && is_disabled(rule))) {
        return Code::disabled;
    }
    for (const Period& period : rule.periods) {
        if (stage_context_.time % period.period != period.remainder) {
            return Code::not_due;
        }
    }
    try {
        for (const Rule& condition : rule.conditions) {
            if (!call_with_resources(condition, nullptr)) {
                return Code::condition_false;
            }
        }
        return rule.run_batch != nullptr ? open_query(system, work) : open_tasks(system, work);
    } catch (...) {
        work.thrown = {{}, exception_text()};
        return Code::threw;
    }
}

bool Proposer::is_disabled(const Rule& system) const {
    const std::vector<Rule>& rules = stage_context_.plan->rules;
    for (RuleId id = system.id; id != no_rule; id = rules[id].group) {
        if (std::ranges::binary_search(transaction_.staged().disabled, rules[id].name)) {
            return true;
        }
    }
    return false;
}

/// Calls a condition or a task count with the resources that it takes.
bool Proposer::call_with_resources(const Rule& part, void* result) const {
    std::array<const void*, max_columns> rows;
    for (std::size_t i = 0; i != part.columns.size(); ++i) {
        const TypeInfo& type = info_of(part.columns[i].type);
        const Store* store = transaction_.staged().find(type, tag_of(Role::resource));
        rows[i] = store == nullptr ? nullptr : store->column.find(0);
        if (rows[i] == nullptr && part.columns[i].presence == Presence::required) {
            throw Error{label_of(part) + " takes the resource " + type.name +
                        ", which the world does not have: set it, or take a pointer"};
        }
    }
    RuleContext context{transaction_.storage(), {&stage_context_, &part, &part}};
    return part({.context = &context, .rows = rows.data(), .result = result});
}

}  // namespace takt::detail
