#include "input/names.hpp"

#include <takt/text.hpp>

namespace takt::frontend {

Entity entity_or_spawn(Simulation& sim, const std::string& name) {
    if (const Entity known = name.empty() ? Entity{} : sim.model()->entity_named(sim, name)) {
        return known;
    }
    throw Error{"no entity is named " + in_quotes(name) + ": " +
                nearest_of(name, entity_names(sim.world()))};
}

std::vector<std::string> entity_names(const World& world) {
    std::vector<std::string> names;
    world.each([&](Entity entity) { names.emplace_back(world.name_of(entity)); });
    std::erase(names, "");
    return names;
}

Type row_type_named(const Simulation& sim, const char* option, const std::string& name) {
    const auto has_rows = [](const Type& type) {
        return type && (type.kind() == Kind::record || type.kind() == Kind::table) &&
               !type.name().starts_with("takt.");
    };
    if (Type type = sim.find_type(name); has_rows(type)) {
        return type;
    }
    std::vector<Type> known = sim.model()->types();
    std::erase_if(known, std::not_fn(has_rows));
    throw Error{std::string{option} + ": the model has no type " + in_quotes(name) + ": " +
                nearest_of(name, names_of(known))};
}

}  // namespace takt::frontend
