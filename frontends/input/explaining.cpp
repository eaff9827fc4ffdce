#include "input/explaining.hpp"

#include "input/place.hpp"

#include <takt/model.hpp>

namespace takt::frontend {
namespace {

std::string parts_of(const Reader& world, ValueView value) {
    const Kind kind = value.kind();
    if (kind == Kind::entity) {
        return value.as<Entity>() ? label_in(world, value.as<Entity>()) : "none";
    }
    if (kind == Kind::optional || kind == Kind::variant) {
        return value.size() == 0 ? "none" : spelled_out(world, value.at(0));
    }
    if (!has_children(kind)) {
        return kind == Kind::string ? to_json(value) : to_string(value);
    }
    std::vector<std::string> parts;
    for (std::size_t i = 0; i != value.size(); ++i) {
        parts.push_back((kind == Kind::record ? value.name_at(i) + ": "
                         : kind == Kind::map  ? parts_of(world, value.key_at(i)) + ": "
                                              : "") +
                        parts_of(world, value.at(i)));
    }
    return kind == Kind::record || kind == Kind::map ? '{' + join(parts) + '}'
                                                     : '[' + join(parts) + ']';
}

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

std::string source_text(std::string_view file, std::uint32_t line) {
    return line == 0 ? "" : std::string{file} + ':' + std::to_string(line);
}

std::string spelled_out(const Reader& world, ValueView value) {
    return (value.kind() == Kind::record ? value.type().name() + ' ' : "") + parts_of(world, value);
}

const char* word_for(Cause::Kind kind) {
    return std::array{"", "action", "event", "operation"}.at(static_cast<std::size_t>(kind));
}

JsonObject field_document(const Field& field) {
    JsonObject object;
    object.add("name", field.name).add("type", field.type.name());
    return field.type.kind() == Kind::enumeration
               ? object.add("values", names_of(field.type.fields()))
               : object;
}

void add_author(JsonObject& object, const Author& author) {
    object.add("stage", author.stage).add("step", author.step).add("system", author.system);
    object.add("rule", author.rule).add("actor", author.actor);
    object.add_json("source",
                    JsonObject{}.add("file", author.file).add("line", author.line).text());
}

JsonObject write_document(const Reader& world, const Write& write) {
    JsonObject object;
    object.add("tick", write.tick);
    object.add_json("before", write.before ? to_json(write.before) : "null");
    object.add_json("after", write.after ? to_json(write.after) : "null");
    object.add("change", !write.before ? "created" : !write.after ? "removed" : "changed");
    add_author(object, write);
    const std::string name{world.name_of(write.actor)};
    object.add("actor_name", name.empty() ? std::nullopt : std::optional{name});
    for (const Cause::Kind kind :
         {Cause::Kind::action, Cause::Kind::event, Cause::Kind::operation}) {
        const Value& cause = write.cause.value;
        object.add_json(
            word_for(kind),
            kind != write.cause.kind
                ? "null"
                : JsonObject{}.add("type", cause.type().name()).add("fields", cause).text());
    }
    return object;
}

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
        add_author(object, *author);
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

JsonObject verdict_document(const std::string& file, const Comparison& result,
                            const Model* judging) {
    JsonObject object;
    add_comparison(object.add("file", file), result, {"recorded", "actual"});
    object.add("cut_off", result.is_cut_off);
    if (judging != nullptr && result.ok()) {
        JsonObject metrics;
        for (std::size_t i = 0; i != result.metrics.size(); ++i) {
            metrics.add_json(judging->metric_names()[i],
                             result.metrics[i] ? to_json(result.metrics[i]) : "null");
        }
        object.add("elapsed_ns", std::int64_t{result.elapsed.count()});
        object.add_json("metrics", metrics.text());
    }
    return object;
}

}  // namespace takt::frontend
