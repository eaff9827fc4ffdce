#include "cli/live/inspection.hpp"

#include "cli/arguments.hpp"
#include "input/names.hpp"
#include "input/rows.hpp"

namespace takt::frontend {
namespace {

JsonObject count_rows(const World& world) {
    JsonObject counts;
    for (const Role role : {Role::resource, Role::component, Role::table}) {
        for (const Type& type : world.types(role)) {
            counts.add(type.name(), role == Role::resource    ? 1
                                    : role == Role::component ? world.count(type)
                                                              : world.table(type).size());
        }
    }
    return JsonObject{}.add("entities", world.entity_count()).add_json("types", counts.text());
}

JsonObject components_of(const World& world, Entity entity, const Type& only) {
    JsonObject rows;
    for (const Type& type : world.types(Role::component)) {
        if (const ValueView row = world.try_get(Address::component(type, entity));
            row && (!only || only == type)) {
            rows.add(type.name(), row);
        }
    }
    return JsonObject{}
        .add("entity", entity)
        .add("name", world.name_of(entity))
        .add_json("components", rows.text());
}

JsonObject rows_of_type(const World& world, const Type& type, std::uint64_t limit) {
    std::vector<JsonObject> rows;
    each_row(world, type, limit, [&](Entity entity, ValueView key, ValueView value) {
        JsonObject& row = rows.emplace_back();
        if (entity) {
            row.add("entity", entity).add("name", world.name_of(entity));
        } else if (key) {
            row.add("key", key);
        }
        row.add("row", value);
    });
    return JsonObject{}
        .add("count", count_rows_of(world, type))
        .add_list("rows", rows, std::identity{});
}

}  // namespace

JsonObject describe_systems(const Simulation& sim) {
    return JsonObject{}.add_list("systems", sim.systems(), [](const PlannedSystem& system) {
        return JsonObject{}
            .add("id", system.id)
            .add("name", system.name)
            .add("stage", system.stage.name())
            .add("kind", system.kind)
            .add("where", system.where.file + (':' + std::to_string(system.where.line)));
    });
}

JsonObject describe_reload(const ReloadReport& reload) {
    return JsonObject{}
        .add("name", reload.name)
        .add("added", reload.added)
        .add("renewed", reload.renewed)
        .add("removed", reload.removed)
        .add("migrated", reload.migrated);
}

JsonObject describe_state(const Simulation& sim) {
    const Model& model = *sim.model();
    JsonObject metrics;
    for (std::size_t i = 0; i != model.metric_names().size(); ++i) {
        metrics.add(model.metric_names()[i], model.measure(sim.world(), i));
    }
    return JsonObject{}
        .add("model", model.name())
        .add("hash", hexadecimal(sim.hash()))
        .add_json("metrics", metrics.text());
}

JsonObject describe_rows(const Simulation& sim, const std::string& type, Entity entity,
                         std::uint64_t limit) {
    const Type found = type.empty() ? Type{} : row_type_named(sim, "query", type);
    return entity  ? components_of(sim.world(), entity, found)
           : found ? rows_of_type(sim.world(), found, limit)
                   : count_rows(sim.world());
}

}  // namespace takt::frontend
