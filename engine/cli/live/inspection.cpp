#include "cli/live/inspection.hpp"

#include "cli/run_arguments.hpp"
#include "format/catalog.hpp"
#include "simulation/simulation_state.hpp"
#include "state/own_stores.hpp"

namespace takt::detail {
namespace {

JsonObject count_rows(const World& world) {
    JsonObject counts;
    for (const Role role : {Role::resource, Role::component, Role::table}) {
        for (const Type& type : world.types(role)) {
            counts.add(type.name(), storage_of(world)->find(info_of(type), tag_of(role))->size());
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
    std::vector<std::string> rows;
    std::size_t count = 0;
    for (const Role role : {Role::resource, Role::component, Role::table}) {
        const Store* store = storage_of(world)->find(info_of(type), tag_of(role));
        if (store == nullptr) {
            continue;
        }
        for_each_row(*store, [&](RowId id, const void* value) {
            if (count++ >= limit) {
                return;
            }
            JsonObject row;
            if (role == Role::component) {
                const Entity entity{id.index, storage_of(world)->generation(id.index)};
                row.add("entity", entity).add("name", world.name_of(entity));
            } else if (role == Role::table) {
                row.add("key", ValueView{*info_of(type).key, id.key});
            }
            rows.push_back(row.add("row", ValueView{row_type(info_of(type)), value}).text());
        });
    }
    return JsonObject{}.add("count", count).add_json("rows", '[' + join(rows, ",") + ']');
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
    Catalog catalog{state_of(sim).plan, *storage_of(sim.world())};
    const Type found = type.empty() ? Type{} : parse_type(catalog, "query", type);
    return entity  ? components_of(sim.world(), entity, found)
           : found ? rows_of_type(sim.world(), found, limit)
                   : count_rows(sim.world());
}

}  // namespace takt::detail
