#include "cli/input/entity_names.hpp"

#include "text/words.hpp"

namespace takt::detail {

Entity EntityNames::find(const std::string& name) const {
    if (const Entity known = name.empty() ? Entity{} : sim_.model()->entity_named(sim_, name)) {
        return known;
    }
    std::vector<std::string> names;
    sim_.world().each([&](Entity entity) { names.emplace_back(sim_.world().name_of(entity)); });
    std::erase(names, "");
    throw Error{"no entity is named " + in_quotes(name) + ": " + nearest_of(name, names)};
}

void EntityNames::remember(std::uint32_t spelling, Entity entity) {
    if (spelling >= remembered_.size()) {
        remembered_.resize(std::size_t{spelling} + 1);
    }
    remembered_[spelling] = entity;
}

}  // namespace takt::detail
