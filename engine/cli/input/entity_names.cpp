#include "cli/input/entity_names.hpp"

#include "text/words.hpp"

namespace takt::detail {

Entity find_or_spawn(Simulation& sim, const std::string& name) {
    if (const Entity known = name.empty() ? Entity{} : sim.model()->entity_named(sim, name)) {
        return known;
    }
    std::vector<std::string> names;
    sim.world().each([&](Entity entity) { names.emplace_back(sim.world().name_of(entity)); });
    std::erase(names, "");
    throw Error{"no entity is named " + in_quotes(name) + ": " + nearest_of(name, names)};
}

}  // namespace takt::detail
