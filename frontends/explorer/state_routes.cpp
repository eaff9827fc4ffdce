// The world at one place: its types, their rows, and one entity.

#include "explorer/documents.hpp"
#include "explorer/row_filter.hpp"
#include "input/json_action.hpp"
#include "input/rows.hpp"

#include <takt/match.hpp>

#include <cmath>

namespace takt::frontend {
namespace {

/// Returns the path by which a `Place` finds the field, or "" for a part of a key.
std::string path_of(const Type& type, const FlatField& field) {
    std::string path = type.name();
    Type part = type.kind() == Kind::table ? type.element() : type;
    for (const std::size_t position : field.in_key ? std::vector<std::size_t>{} : field.path) {
        const Field next = part.fields()[position];
        path += '.' + next.name;
        part = next.type;
    }
    return field.in_key ? "" : path;
}

JsonObject cell_of(const World& world, ValueView value) {
    JsonObject cell;
    cell.add("text", brief(world, value));
    const auto* entity = value.try_as<Entity>();
    return entity != nullptr && *entity ? cell.add("entity", *entity) : cell;
}

std::vector<std::string> components_of(const World& world, const std::vector<Type>& types,
                                       Entity entity) {
    std::vector<std::string> names;
    for (const Type& type : types) {
        world.try_get(Address::component(type, entity)) ? names.push_back(type.name()) : void();
    }
    return names;
}

void sort_rows(std::vector<FoundRow>& rows, const FlatField& field, bool descends) {
    std::vector<std::tuple<bool, double, std::string, std::size_t>> keys;
    for (const FoundRow& row : rows) {
        const double number = number_of(row[field]);
        const bool is_text = std::isnan(number);
        keys.emplace_back(is_text, is_text ? 0 : number, is_text ? to_string(row[field]) : "",
                          keys.size());
    }
    descends ? std::ranges::sort(keys, std::greater{}) : std::ranges::sort(keys);
    const std::vector<FoundRow> unsorted = rows;
    std::ranges::transform(keys, rows.begin(),
                           [&](const auto& key) { return unsorted[std::get<3>(key)]; });
}

}  // namespace

JsonObject show_state(const Question& question) {
    const World world = question.world();
    const Simulation& sim = question.run().at(question.tick()).sim();
    std::vector<JsonObject> types;
    for (const auto& [role, word] : {std::pair{Role::component, "component"},
                                     {Role::resource, "resource"},
                                     {Role::table, "table"}}) {
        for (const Type& type : world.types(role)) {
            types.emplace_back()
                .add("name", type.name())
                .add("role", word)
                .add("count", count_rows_of(world, type));
        }
    }
    const Model& model = *sim.model();
    std::vector<JsonObject> metrics;
    for (const Value& value : RunSummary{}.measure(model, world)) {
        const std::string& name = model.metric_names()[metrics.size()];
        metrics.emplace_back()
            .add("name", name)
            .add("unit", model.metric_info(name).unit)
            .add("text", brief(world, value));
    }
    JsonObject object;
    object.add("hash", hexadecimal(world.hash())).add("entities", world.entity_count());
    object.add("maps", maps_in(world)).add("is_game", Match{sim.fork()}.has_players());
    return object.add_list("types", types, std::identity{})
        .add_list("metrics", metrics, std::identity{});
}

JsonObject list_rows(const Question& question) {
    const World world = question.world();
    const Type type = type_called(world, question.text("type"));
    const RowFilter filter{world, type, question.text("search")};
    std::vector<FoundRow> rows;
    const auto consider = [&](Entity entity, ValueView key, ValueView value) {
        filter.accepts({entity, key, value}) ? rows.push_back({entity, key, value}) : void();
    };
    if (type) {
        each_row(world, type, SIZE_MAX, consider);
    } else if (question.text("type").empty()) {
        world.each([&](Entity entity) { consider(entity, {}, {}); });
    }
    const std::vector<FlatField> fields = type ? flat_fields(type) : std::vector<FlatField>{};
    if (const auto by = std::ranges::find(fields, question.text("sort"), &FlatField::name);
        by != fields.end()) {
        sort_rows(rows, *by, question.target.flag("descends"));
    }
    const std::size_t from = std::min<std::uint64_t>(question.number("from"), rows.size());
    const std::vector<Type> components = world.types(Role::component);
    JsonObject object;
    object.add("total", rows.size()).add_list("columns", fields, [&](const FlatField& field) {
        return JsonObject{}.add("name", field.name).add("path", path_of(type, field));
    });
    return object.add_list(
        "rows", std::span{rows}.subspan(from, std::min(page_size, rows.size() - from)),
        [&](const FoundRow& row) {
            JsonObject item;
            item.add("row", row_text(row.entity, row.key));
            add_entity(item, "entity", world, row.entity);
            item.add("components", type ? std::vector<std::string>{}
                                        : components_of(world, components, row.entity));
            return item.add_list("cells", fields, [&](const FlatField& field) {
                return cell_of(world, row[field]);
            });
        });
}

JsonObject show_entity(const Question& question) {
    const World world = question.world();
    const Entity entity = parse_id(question.text("entity"));
    std::vector<JsonObject> components;
    for (const Type& type :
         world.alive(entity) ? world.types(Role::component) : std::vector<Type>{}) {
        if (const ValueView row = world.try_get(Address::component(type, entity))) {
            components.emplace_back()
                .add("type", type.name())
                .add_list("cells", flat_fields(type), [&](const FlatField& field) {
                    return cell_of(world, field.within(row))
                        .add("name", field.name)
                        .add("path", path_of(type, field));
                });
        }
    }
    return JsonObject{}
        .add("name", world.name_of(entity))
        .add("is_alive", world.alive(entity))
        .add_list("components", components, std::identity{});
}

}  // namespace takt::frontend
