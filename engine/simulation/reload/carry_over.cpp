#include "persistence/catalog.hpp"
#include "persistence/world_codec.hpp"
#include "simulation/reload/reload.hpp"

#include <takt/model.hpp>

namespace takt::detail {
namespace {

/// Clears the mailboxes of systems that were removed or got a new id. Also drops removed systems
/// from the disabled list.
void forget_lost_systems(WorldData& world, const Plan& from, const Plan& to) {
    std::set<std::uint64_t> ids;
    std::set<std::string_view> systems;
    for (const Rule& rule : to.rules) {
        ids.insert(lasting_id(to.settings, rule));
        if (is_system(rule)) {
            systems.insert(rule.name);
        }
    }
    std::erase_if(world.disabled, [&](const std::string& name) { return !systems.contains(name); });

    const MailboxReaders before = readers_of(from);
    const MailboxReaders now = readers_of(to);
    for (std::size_t slot = 0; slot != world.stores().size(); ++slot) {
        const Store& store = *world.stores()[slot];
        const auto reader = before.find(store.tag);
        if (reader == before.end() || store.size() == 0) {
            continue;
        }
        const Rule& rule = *std::ranges::find(from.rules, reader->second, &Rule::name);
        if (!now.contains(store.tag) || !ids.contains(lasting_id(from.settings, rule))) {
            world.write(static_cast<Slot>(slot)).column.clear();
        }
    }
}

ValueView defaults_of(const Plan& plan) {
    const auto& model = plan.settings.persistence.model;
    return model ? ValueView{model->defaults()} : ValueView{};
}

std::vector<Value> rows_of(const Plan& plan, ValueView parameters) {
    return parameters ? plan.settings.persistence.model->parameter_rows(parameters)
                      : std::vector<Value>{};
}

void put_resource(World& world, const Type& type, ValueView value) {
    WorldData& data = writable(storage_of(world));
    Column& column = data.write(data.ensure(info_of(type), tag_of(Role::resource), false)).column;
    column.clear();
    if (value) {
        column.insert(0, value.data());
    }
}

/// Returns the parameters after a reload. A parameter keeps its value if the value fits the new
/// type, unless its default differs from `old_defaults`.
Value next_parameters(ValueView held, ValueView old_defaults, ValueView defaults) {
    Value parameters{defaults};
    for (const Member& field : held ? info_of(held).members : std::vector<Member>{}) {
        const auto& fields = info_of(defaults).members;
        const auto now = std::ranges::find(fields, field.name, &Member::name);
        if (now == fields.end() || (old_defaults && to_string(defaults[field.name]) !=
                                                        to_string(old_defaults[field.name]))) {
            continue;
        }
        if (now->type->shape_hash == field.type->shape_hash) {
            // The two types may have been defined separately, so copy the value through its bytes.
            std::string bytes;
            append_value(bytes, held[field.name]);
            std::string_view rest = bytes;
            parameters.edit()[field.name].assign(take_value(type_from(*now->type), rest));
            continue;
        }
        try {
            parameters.edit()[field.name].parse(to_string(held[field.name]));
        } catch (const Error&) {  // The parameter keeps its default.
        }
    }
    return parameters;
}

/// Sets each new resource to its declared initial value. Does the same for each new field of a
/// resource that no migration has filled.
void start_resources(World& world, const Plan& from, const Plan& to) {
    const std::vector<Value>& earlier = from.settings.persistence.resources;
    for (const Value& start : to.settings.persistence.resources) {
        const auto old = std::ranges::find(earlier, info_of(start).name,
                                           [](const Value& each) { return info_of(each).name; });
        Value held{world.try_get(Address::resource(start.type()))};
        if (old == earlier.end() && !held) {
            put_resource(world, start.type(), start);
        } else if (old != earlier.end() && held && old->type() != start.type()) {
            const Value blank{start.type()};
            for (const Member& field : info_of(start).members) {
                if (std::ranges::count(info_of(*old).members, field.name, &Member::name) == 0 &&
                    held[field.name] == blank[field.name]) {
                    held.edit()[field.name].assign(start[field.name]);
                }
            }
            put_resource(world, start.type(), held);
        }
    }
}

std::vector<Type> types_named_by(const Plan& plan) {
    std::vector<Type> types;
    for (const TypeHistory& history : plan.settings.persistence.types) {
        types.push_back(history.type);
    }
    return types;
}

/// Migrates the world and the queue by encoding them and reading them back, as when loading a save.
void migrate_rows(World& world, InputQueue& queue, const Plan& from, Catalog& catalog) {
    Encoder out;
    write_world(out, world, readers_of(from));
    ValueReader in{&catalog};
    in.open(out.bytes(), "the world", 0);
    world = read_world(in).world;

    out = {};
    write_actions(out, queue);
    in.forget_types();
    in.open(out.bytes(), "the queue", 0);
    const std::size_t queued = queue.size();
    read_actions(in, queue);
    if (queue.size() != queued) {
        throw Error{
            "the queue holds an action whose type would be forgotten: let a tick run first"};
    }
}

}  // namespace

std::vector<std::string> carry_over(World& world, InputQueue& queue, const Plan& from,
                                    const std::shared_ptr<const Plan>& to,
                                    NewDefaults new_defaults) {
    forget_lost_systems(writable(storage_of(world)), from, *to);

    const ValueView old_defaults = defaults_of(from);
    const ValueView defaults = defaults_of(*to);
    const std::vector<Value> old_rows = rows_of(from, old_defaults);
    Value held;
    if (old_defaults && world.try_get(Address::resource(old_rows.front().type()))) {
        held = from.settings.persistence.model->parameters_in(world);
    }
    for (const Value& row : old_rows) {
        put_resource(world, row.type(), {});
    }

    const std::vector<Type> before = types_named_by(from);
    const std::vector<Type> now = types_named_by(*to);
    std::vector<Type> retired;
    std::vector<std::string> migrated;
    for (const Type& type : before) {
        if (std::ranges::count(now, type) == 0 &&
            std::ranges::count(old_rows, type, &Value::type) == 0) {
            retired.push_back(type);
            for (const TypeHistory& heir : to->settings.persistence.types) {
                if (heir.type.name() == type.name() ||
                    std::ranges::count(heir.former_names, type.name()) != 0) {
                    migrated.push_back(heir.type.name());
                }
            }
        }
    }
    if (!retired.empty()) {
        Catalog catalog{to, *storage_of(world), std::move(retired)};
        migrate_rows(world, queue, from, catalog);
    }
    for (const Input& input : queue) {
        if (to->of(info_of(input.action)).translators.empty()) {
            throw Error{"the queue holds " + info_of(input.action).name +
                        ", which no rule would translate"};
        }
    }
    for (const Shared<Store>& store : storage_of(world)->stores()) {
        if (store->size() != 0) {
            to->check_name(info_of(store->type));
        }
    }

    start_resources(world, from, *to);
    if (defaults && (held || !old_defaults)) {
        const bool keeps = new_defaults == NewDefaults::ignore ||
                           to->settings.persistence.sources.keeps_parameters;
        const Value parameters =
            next_parameters(held, keeps ? ValueView{} : old_defaults, defaults);
        to->settings.persistence.model->check_parameters(parameters);
        for (const Value& row : rows_of(*to, parameters)) {
            put_resource(world, row.type(), row);
        }
    }
    return migrated;
}

}  // namespace takt::detail
