#include "input/place.hpp"

#include "input/json_action.hpp"
#include "input/json_parser.hpp"
#include "input/names.hpp"

#include <takt/json.hpp>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>

namespace takt::frontend {
namespace {

/// Types' names may have dots, so this returns the longest that starts the path.
Type type_at_start(const Simulation& sim, const std::string& path) {
    Type found;
    for (const Role role : {Role::component, Role::resource, Role::table}) {
        for (const Type& type : sim.world().types(role)) {
            const bool starts = path == type.name() || path.starts_with(type.name() + '.') ||
                                path.starts_with(type.name() + '[');
            found = starts && (!found || type.name().size() > found.name().size()) ? type : found;
        }
    }
    return found ? found : row_type_named(sim, "TYPE", path.substr(0, path.find_first_of(".[")));
}

/// Throws unless each step leads into a part of the type before it.
void check_steps(Type type, std::span<const std::string> steps) {
    for (const std::string& step : steps) {
        type = type.kind() == Kind::optional ? type.element() : type;
        if (type.kind() == Kind::record || type.kind() == Kind::variant) {
            const std::vector<Field> fields = type.fields();
            const auto field = std::ranges::find(fields, step, &Field::name);
            if (field == fields.end()) {
                throw Error{type.name() + " has no field " + in_quotes(step) + ": " +
                            nearest_of(step, names_of(fields))};
            }
            type = field->type;
        } else if (type.kind() == Kind::map ||
                   (has_children(type.kind()) && std::ranges::all_of(step, is_digit))) {
            type = type.element();
        } else {
            throw Error{"a value of type " + type.name() + " has no part " + in_quotes(step)};
        }
    }
}

ValueView part_at(ValueView whole, std::span<const std::string> steps) {
    for (const std::string& step : steps) {
        if (whole && whole.kind() == Kind::optional) {
            whole = whole.size() == 0 ? ValueView{} : whole.at(0);
        }
        ValueView part;
        for (std::size_t i = 0; whole && has_children(whole.kind()) && !part && i != whole.size();
             ++i) {
            const bool is_named = whole.kind() == Kind::record || whole.kind() == Kind::variant;
            const std::string name = is_named                    ? whole.name_at(i)
                                     : whole.kind() == Kind::map ? to_string(whole.key_at(i))
                                                                 : std::to_string(i);
            part = name == step ? whole.at(i) : part;
        }
        whole = part;
    }
    return whole;
}

// A shell takes "#3" for a comment, so "3" will do too.
Entity entity_ever_called(const Playback& playback, const std::string& name) {
    const World& world = playback.sim().world();
    for (const Entity entity : {world.find(name), parse_id(name), parse_id('#' + name)}) {
        if (entity) {
            return entity;
        }
    }
    Playback earlier = playback;
    earlier.seek(playback.replay().first_tick());
    Entity last;
    do {
        const Entity holder = earlier.sim().world().find(name);
        last = holder ? holder : last;
    } while (earlier.tick() != playback.tick() && earlier.next() != nullptr);
    if (!last) {
        throw Error{"no entity is named " + in_quotes(name) + " up to tick " +
                    std::to_string(playback.tick()) + ": " + nearest_of(name, entity_names(world))};
    }
    return last;
}

Address row_address(const Playback& playback, const Type& type, const std::string& row) {
    const World& world = playback.sim().world();
    if (type.kind() == Kind::table) {
        if (row.empty() && type.key().kind() != Kind::string) {
            throw Error{type.name() + " is a table, so give the key of a row"};
        }
        const bool is_json = has_children(type.key().kind());
        try {
            return Address::table(
                type,
                read_action(
                    type.key(),
                    is_json ? parse_json(row) : UntypedValue{UntypedValue::Form::cell, row},
                    [&](const std::string& name) { return entity_ever_called(playback, name); }));
        } catch (const Error& error) {
            const auto table = world.table(type);
            throw Error{
                in_quotes(row) + " is not a key of " + type.name() + ": " + error.what() +
                (table.empty() ? "" : "; a key looks like " + to_string((*table.begin()).key))};
        }
    }
    const bool is_resource = world.try_get(Address::resource(type)) && world.count(type) == 0;
    if (row.empty() || ((row == "resource" || row == "-") && (is_resource || !world.find(row)))) {
        return !is_resource && world.count(type) != 0 && !world.try_get(Address::resource(type))
                   ? throw Error{type.name() + " is a component, so give an entity's name or id"}
                   : Address::resource(type);
    }
    return is_resource
               ? throw Error{type.name() + " is a resource, so write \"resource\" in place of " +
                             in_quotes(row)}
               : Address::component(type, entity_ever_called(playback, row));
}

}  // namespace

Place::Place(const Playback& playback, const std::string& row, const std::string& path) {
    const Type type = type_at_start(playback.sim(), path);
    boost::split(steps_, path.substr(type.name().size()), boost::is_any_of(".[]"));
    std::erase(steps_, "");
    const Type row_type = type.kind() == Kind::table ? type.element() : type;
    // Panels call a table's plain value "value".
    if (row_type.kind() != Kind::record && !steps_.empty() && steps_.front() == "value") {
        steps_.erase(steps_.begin());
    }
    check_steps(row_type, steps_);
    address_ = row_address(playback, type, row);
    if (row_type.kind() == Kind::record && !steps_.empty()) {
        address_ = address_->field(steps_.front());
    }
}

ValueView Place::value_in(const World& world) const {
    const Address& old = *address_;
    for (const Type& type : world.types(old.role())) {
        if (type.name() == old.type().name() && (!old.key() || type.key() == old.type().key())) {
            return part_at(world.try_get(old.key()      ? Address::table(type, old.key())
                                         : old.entity() ? Address::component(type, old.entity())
                                                        : Address::resource(type)),
                           steps_);
        }
    }
    return {};
}

std::vector<Write> Place::narrowed(std::vector<Write> writes) const {
    const auto rest = std::span{steps_}.subspan(address_->field().empty() ? 0 : 1);
    if (rest.empty()) {
        return writes;
    }
    for (Write& write : writes) {
        write.before = Value{part_at(write.before, rest)};
        write.after = Value{part_at(write.after, rest)};
    }
    std::erase_if(writes, [](const Write& write) { return write.before == write.after; });
    return writes;
}

std::vector<Write> Place::why(const Playback& playback, const WhyOptions& options) const {
    const bool is_whole = steps_.size() == (address_->field().empty() ? 0 : 1);
    std::vector<Write> writes = narrowed(
        takt::why(playback, *address_, {options.tick, is_whole ? options.limit : SIZE_MAX}));
    while (writes.size() > options.limit) {
        writes.pop_back();
    }
    return writes;
}

std::string label_in(const Reader& world, Entity entity) {
    const std::string_view name = world.name_of(entity);
    return name.empty() ? to_string(entity) : std::string{name};
}

World world_naming(const Write& write, const World& world, Playback playback) {
    if (!write.actor || world.alive(write.actor)) {
        return world;
    }
    playback.seek(write.tick - 1);
    return playback.sim().world();
}

}  // namespace takt::frontend
