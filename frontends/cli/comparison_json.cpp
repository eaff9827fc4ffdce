#include "cli/comparison_json.hpp"

namespace takt::frontend {
namespace {

void add_field(JsonObject& object, const Difference& field, std::array<const char*, 2> sides) {
    object.add("type", field.type)
        .add("entity", field.entity)
        .add("row", field.row)
        .add("field", field.field);
    // An absent value has no key, since null is a value that a field can hold.
    if (field.first) {
        object.add_json(sides[0], *field.first);
    }
    if (field.second) {
        object.add_json(sides[1], *field.second);
    }
}

}  // namespace

void add_comparison(JsonObject& object, const Comparison& comparison,
                    std::array<const char*, 2> sides) {
    object.add("ok", comparison.ok())
        .add("ticks", comparison.ticks)
        .add("hash", hexadecimal(comparison.hash));
    if (!comparison.defect.empty()) {
        object.add("error", comparison.defect);
    }
    if (!comparison.refusal.empty()) {
        object.add("refusal", comparison.refusal);
    }
    if (!comparison.divergence) {
        return;
    }
    const Divergence& divergence = *comparison.divergence;
    object.add("tick", divergence.tick).add("types", divergence.types);
    if (!divergence.inputs.empty() || divergence.knows_inputs) {
        object.add("inputs_differ", !divergence.inputs.empty()).add("inputs", divergence.inputs);
    }
    object.add("rules_differ", !comparison.rule_differences.empty())
        .add("rules", comparison.rule_differences);
    object.add("build_differs", comparison.builds[0] != comparison.builds[1])
        .add("builds", comparison.builds);
    if (const std::optional<Author>& author = divergence.author) {
        object.add("stage", author->stage).add("step", author->step).add("system", author->system);
        object.add("rule", author->rule).add("actor", author->actor);
        object.add_json("source",
                        JsonObject{}.add("file", author->file).add("line", author->line).text());
    }
    if (!divergence.fields.empty()) {
        object.add("fields_tick", divergence.fields_tick)
            .add("unlisted_fields", divergence.unlisted_fields);
        object.add_list("fields", divergence.fields, [&](const Difference& field) {
            JsonObject each;
            add_field(each, field, sides);
            return each;
        });
    }
}

}  // namespace takt::frontend
