#include "input/json_action.hpp"

#include "text/words.hpp"

#include <charconv>

namespace takt::detail {

Type action_called(const std::vector<Type>& actions, const std::string& name) {
    std::vector<std::string> names;
    for (const Type& action : actions) {
        if (folded(action.name()) == folded(name)) {
            return action;
        }
        names.push_back(action.name());
    }
    throw Error{"there is no action " + in_quotes(name) + ": " + nearest_of(name, names)};
}

Value read_action(const Type& action, const Datum& fields,
                  std::function<Entity(const std::string&)> find_entity) {
    Value value{action};
    Decoder{DecimalMark::point, {}, std::move(find_entity)}.decode(fields, value.edit());
    return value;
}

Entity entity_called(const Reader& world, const std::string& name) {
    Entity entity = world.find(name);
    if (!entity && name.starts_with('#')) {
        const char* end = name.data() + name.size();
        const char* rest = std::from_chars(name.data() + 1, end, entity.index).ptr;
        if (rest != end) {
            std::from_chars(rest + 1, end, entity.generation);
        }
        entity = to_string(entity) == name ? entity : Entity{};
    }
    if (!world.alive(entity)) {
        throw Error{"there is no entity " + in_quotes(name)};
    }
    return entity;
}

}  // namespace takt::detail
