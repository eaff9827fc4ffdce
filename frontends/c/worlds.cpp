#include "c/handles.hpp"
#include "input/json_action.hpp"

#include <takt/json_object.hpp>

namespace takt::c {
namespace {

/// A type that has no rows at the moment is still known to the model.
Type row_type_called(Object& object, Role role, const std::string& name) {
    std::vector<Type> types = object.world().types(role);
    if (std::ranges::count(types, name, &Type::name) == 0) {
        object.model_types =
            object.model_types.empty() ? object.model->types() : object.model_types;
        types = object.model_types;
    }
    const auto found = std::ranges::find(types, name, &Type::name);
    return found != types.end() && found->kind() == Kind::record
               ? *found
               : throw Error{"the model has no component or resource " + in_quotes(name) + ": " +
                             nearest_of(name, names_of(types))};
}

const char* plain_name_of(const Type& type) {
    constexpr std::array integers{"", "i8", "i16", "", "i32", "", "", "", "i64"};
    if (type.kind() == Kind::string || type.kind() > Kind::enumeration) {
        throw Error{"a column holds numbers, entities or enumerations, and not " + type.name() +
                    ": name a field, or use takt_get"};
    }
    return type.kind() == Kind::enumeration ? integers.at(type.size()) : type.name().c_str();
}

takt_column column_at(Object& object, const std::string& path) {
    const std::string name = path.substr(0, path.find('.'));
    auto held = object.columns.find(name);
    if (held == object.columns.end()) {
        const Type type = row_type_called(object, Role::component, name);
        held = object.columns
                   .emplace(name, Object::Rows{object.world().entities(type),
                                               object.world().column(type)})
                   .first;
    }
    const auto& [entities, rows] = held->second;
    Type part = rows.type().element();
    const std::size_t stride = part.size();
    std::size_t offset = 0;
    for (std::size_t dot = name.size(); dot != path.size();) {
        const std::size_t next = std::min(path.find('.', dot + 1), path.size());
        const std::string field = path.substr(dot + 1, next - dot - 1);
        offset += part.offset_of(field);
        const std::vector<Field> fields = part.fields();
        part = std::ranges::find(fields, field, &Field::name)->type;
        dot = next;
    }
    return {entities.size(), reinterpret_cast<const takt_entity*>(entities.data()),
            entities.empty() ? nullptr : static_cast<const std::byte*>(rows.at(0).data()) + offset,
            stride, plain_name_of(part)};
}

}  // namespace
}  // namespace takt::c

using namespace takt;
using namespace takt::c;

takt_status takt_world(takt_handle handle, takt_handle* world) {
    return with(handle, [&](Object& object) { give_handle(object.model, object.world(), world); });
}

takt_status takt_clock(takt_handle world, uint64_t* tick, uint64_t* hash) {
    return with(world, [&](Object& object) {
        give(tick, object.world().tick());
        hash != nullptr ? give(hash, object.world().hash()) : void();
    });
}

takt_status takt_find(takt_handle world, const char* name, takt_entity* entity) {
    return with(world, [&](Object& object) {
        const std::string text = required(name, "name");
        const Entity found =
            object.world().find(text) ? object.world().find(text) : frontend::parse_id(text);
        give(entity, bits_for(object.world().alive(found) ? found : Entity{}));
    });
}

takt_status takt_name(takt_handle world, takt_entity entity, const char** name) {
    return with(world, [&](Object& object) {
        object.give("name", valid_utf8(object.world().name_of(entity_of(entity))), name);
    });
}

takt_status takt_get(takt_handle world, takt_entity entity, const char* type, const char** json) {
    return with(world, [&](Object& object) {
        const Entity holder = entity_of(entity);
        const Type found = row_type_called(object, holder ? Role::component : Role::resource,
                                           required(type, "type"));
        const ValueView row = object.world().try_get(holder ? Address::component(found, holder)
                                                            : Address::resource(found));
        object.give("get", row ? to_json(row) : "null", json);
    });
}

takt_status takt_dump(takt_handle world, const char** json) {
    return with(world, [&](Object& object) {
        std::ostringstream text;
        write_json(text, object.world());
        object.give("dump", text.str(), json);
    });
}

takt_status takt_metrics(takt_handle world, const char** json) {
    return with(world, [&](Object& object) {
        const World& now = object.world();
        JsonObject metrics;
        for (std::size_t i = 0; i != object.model->metric_names().size(); ++i) {
            metrics.add(object.model->metric_names()[i], object.model->measure(now, i));
        }
        object.give("metrics", metrics.text(), json);
    });
}

takt_status takt_read_column(takt_handle world, const char* path, takt_column* column) {
    return with(world,
                [&](Object& object) { give(column, column_at(object, required(path, "path"))); });
}
