#include <takt/diagnosis.hpp>

#include "rules/conflicts.hpp"

#include <takt/text.hpp>

#include <algorithm>

namespace takt {
namespace detail {
namespace {

bool rewrites(const Rule& system, const std::string& key) {
    return std::ranges::count(system.slices, key, &Type::name) != 0 ||
           std::ranges::any_of(system.columns, [&](const ColumnUse& column) {
               return column.rewrites && column.type.name() == key;
           });
}

bool is_operation(const Plan& plan, const std::string& key) {
    return std::ranges::any_of(plan.rules, [&](const Rule& rule) {
        return rule.kind == RuleKind::acceptor && rule.subject.name() == key;
    });
}

ExplainedConflict explain(const Plan& plan, const Conflict& conflict, const Rule& first,
                          const Rule& second) {
    const std::string& key = conflict.key;
    const std::string earlier = in_quotes(first.name);
    const std::string later = in_quotes(second.name);
    if (conflict.kind == Conflict::Kind::undeclared) {
        return {conflict, "one of them may touch anything", "declare its reads and writes"};
    }
    if (conflict.kind != Conflict::Kind::write_write) {
        const bool first_writes = conflict.kind == Conflict::Kind::write_read;
        const std::string& reader = first_writes ? later : earlier;
        return {conflict,
                reader + " reads " + key + " from the snapshot, so it does not see what " +
                    (first_writes ? earlier : later) + " writes in this stage",
                "if it should, move " + reader + " to a later stage; before and after do not help"};
    }
    if (rewrites(first, key) && rewrites(second, key)) {
        return {
            conflict, "their rewrites chain: " + later + " starts from the result of " + earlier,
            "nothing is lost; to be rid of the finding, make them one system or give each a stage"};
    }
    const std::string move = "move " + later + " to a later stage";
    if (key == info_of<Entity>().name) {
        return {conflict, "if both destroy one entity, the later set is rejected as gone",
                "destroy with if_alive, or " + move};
    }
    if (is_operation(plan, key)) {
        return {conflict,
                "both apply this operation, and that of " + later + " sees what that of " +
                    earlier + " did",
                "nothing is lost; to be rid of the finding, " + move};
    }
    return {
        conflict,
        "adds compose, but a set of a row that the other has changed is rejected as a write "
        "conflict",
        "add, subtract, an operation or a merge avoids that; to be rid of the finding, " + move};
}

/// Returns whether a system is known to access a type, without guessing at its actions.
bool surely_accesses(const Plan& plan, const Rule& system, const std::string& key) {
    return std::ranges::any_of(footprint_of(plan, system, false).accesses,
                               [&](const TypeAccess& access) { return access.type->name == key; });
}

constexpr const char* mend_for_any_action =
    "list those that it returns: with actions = {...} in Lua, or by its return type in C++";

/// Like `explain`, but says so if the conflict rests only on a guess at an agent's actions.
ExplainedConflict explain_or_doubt(const Plan& plan, const Conflict& conflict, const Rule& first,
                                   const Rule& second) {
    for (const Rule* system : {&first, &second}) {
        if (system->any_action && conflict.kind != Conflict::Kind::undeclared &&
            !surely_accesses(plan, *system, conflict.key)) {
            return {
                conflict,
                in_quotes(system->name) + " may return any action, and some touch " + conflict.key,
                mend_for_any_action};
        }
    }
    return explain(plan, conflict, first, second);
}

UndeclaredSystem explain_undeclared(const Plan& plan, const Rule& system) {
    const Rule* const known = footprint_of(plan, system, false).undeclared;
    if (known == nullptr) {
        return {system.name, system.stage,
                located_label_of(system) +
                    " may return any action, and the rules of some may touch anything: " +
                    mend_for_any_action};
    }
    const Rule& culprit = *known;
    const std::string through = &culprit == &system ? "" : " through " + located_label_of(culprit);
    return {system.name, system.stage,
            located_label_of(system) + " may touch anything" + through +
                ", so it conflicts with every other system of stage " +
                in_quotes(system.stage.name()) + ": give " + in_quotes(culprit.name) +
                (!is_in_lua(culprit)
                     ? " .reads<...>() and .writes<...>(), or .reads<>() if it touches nothing more"
                 : culprit.shape == SystemKind::query
                     ? " the option also = { reads = {...}, writes = {...} }, or also = {} if it "
                       "touches nothing more"
                     : " the options reads and writes, or reads = {} if it touches nothing")};
}

}  // namespace
}  // namespace detail

Diagnosis::Diagnosis(const Schedule& schedule) {
    using namespace detail;
    const RuleBook& book = book_of(schedule);
    for (const StageList::Entry& entry : book.settings().stages.entries()) {
        if (entry.zone == StageList::Zone::in_loop) {
            fixed_loop.push_back(entry.stage);
        }
    }
    try {
        outline = schedule.outline();
        const Plan plan{book, Plan::Cycles::tolerate};
        boost::unordered_flat_map<std::string_view, const Rule*> by_name;
        for (const StagePlan& stage : plan.stages) {
            for (const SystemPlan& system : stage.systems) {
                by_name.emplace(system.rule->name, system.rule);
                const Rule* culprit = footprint_of(plan, *system.rule).undeclared;
                if (system.rule->callable && culprit != nullptr) {
                    undeclared.push_back(explain_undeclared(plan, *system.rule));
                }
            }
        }
        for (const Conflict& each : conflicts_of(plan)) {
            conflicts.push_back(
                explain_or_doubt(plan, each, *by_name.at(each.first), *by_name.at(each.second)));
        }
    } catch (const Error& error) {
        refusal = error.what();
    }
}

std::size_t Diagnosis::findings() const {
    const auto unspecific =
        std::ranges::count(conflicts, Conflict::Kind::undeclared, &Conflict::kind);
    return (refusal ? 1 : 0) + outline.cycles.size() + outline.idle_orderings.size() +
           undeclared.size() + conflicts.size() - static_cast<std::size_t>(unspecific);
}

std::vector<const PlannedSystem*> Diagnosis::systems_in(const Stage& stage) const {
    std::vector<const PlannedSystem*> found;
    for (const PlannedSystem& system : outline.systems) {
        if (system.stage == stage) {
            found.push_back(&system);
        }
    }
    return found;
}

bool Diagnosis::in_fixed_loop(const Stage& stage) const {
    return std::ranges::count(fixed_loop, stage) != 0;
}

const char* to_string(Conflict::Kind kind) {
    constexpr std::array names{"write/write", "write/read", "read/write", "undeclared"};
    return names.at(static_cast<std::size_t>(kind));
}

}  // namespace takt
