#include "input/explaining.hpp"

#include <takt/diagnosis.hpp>

namespace takt::frontend {
namespace {

JsonObject json_of_system(const PlannedSystem* system) {
    return JsonObject{}
        .add("name", system->name)
        .add("position", std::uint64_t{system->position})
        .add("kind", system->kind)
        .add("group", system->group.empty() ? std::nullopt : std::optional{system->group})
        .add("after", system->predecessors)
        .add("file", system->where.file)
        .add("line", system->where.line);
}

JsonObject json_of_cycle(const Cycle& cycle) {
    return JsonObject{}.add("rules", cycle.rules).add("message", cycle.message);
}

JsonObject json_of_ordering(const IneffectiveOrdering& ordering) {
    constexpr std::array causes{"missing", "redundant", "impossible"};
    return JsonObject{}
        .add("rule", ordering.rule)
        .add("relation", ordering.before ? "before" : "after")
        .add("target", ordering.target)
        .add("cause", causes.at(static_cast<std::size_t>(ordering.cause)))
        .add("message", ordering.message);
}

JsonObject json_of_conflict(const ExplainedConflict& conflict) {
    return JsonObject{}
        .add("stage", conflict.stage.name())
        .add("first", conflict.first)
        .add("second", conflict.second)
        .add("key", conflict.key)
        .add("kind", to_string(conflict.kind))
        .add("meaning", conflict.meaning)
        .add("mend", conflict.remedy);
}

JsonObject json_of_undeclared(const UndeclaredSystem& each) {
    return JsonObject{}
        .add("system", each.system)
        .add("stage", each.stage.name())
        .add("message", each.message);
}

}  // namespace

JsonObject diagnosis_document(const std::string& model, const Diagnosis& diagnosis) {
    const auto json_of_stage = [&](const Stage& stage) {
        return JsonObject{}
            .add("name", stage.name())
            .add("fixed_loop", diagnosis.in_fixed_loop(stage))
            .add_list("systems", diagnosis.systems_in(stage), json_of_system);
    };
    return JsonObject{}
        .add("model", model)
        .add("findings", std::uint64_t{diagnosis.findings()})
        .add("error", diagnosis.refusal)
        .add_list("stages", diagnosis.outline.stages, json_of_stage)
        .add_list("cycles", diagnosis.outline.cycles, json_of_cycle)
        .add_list("idle_orderings", diagnosis.outline.idle_orderings, json_of_ordering)
        .add_list("conflicts", diagnosis.conflicts, json_of_conflict)
        .add_list("undeclared", diagnosis.undeclared, json_of_undeclared);
}

}  // namespace takt::frontend
