#include "cli/input/entity_names.hpp"

#include "text/words.hpp"
#include "types/digest.hpp"

namespace takt::detail {

Entity EntityNames::find(const std::string& name) {
    if (by_digest_.size() > 2 * sim_.world().entity_count() + 1024) {
        by_digest_.clear();  // Most of those named have died.
    }
    Entity& known = by_digest_[digest(name)];
    if (sim_.world().name_of(known) != name) {
        known = sim_.model()->entity_named(sim_, name);
    }
    if (known) {
        return known;
    }
    std::vector<std::string> names;
    sim_.world().each([&](Entity entity) { names.emplace_back(sim_.world().name_of(entity)); });
    std::erase(names, "");
    throw Error{"no entity is named " + in_quotes(name) + ": " + nearest_of(name, names)};
}

}  // namespace takt::detail
