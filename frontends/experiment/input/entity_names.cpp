#include "experiment/input/entity_names.hpp"

#include "input/names.hpp"
#include "input/unicode.hpp"

#include <takt/text.hpp>

namespace takt::frontend {

Entity EntityNames::find_or_spawn(const std::string& name, Spawn how) {
    if (const Entity known = sim_.world().find(name)) {
        return known;
    }
    if (!std::exchange(knows_world_, true)) {
        sim_.world().each(
            [&](Entity entity) { note(sim_.world().name_of(entity), entity, false); });
    }
    Entity fresh =
        how == Spawn::by_model_or_bare ? sim_.model()->entity_named(sim_, name) : Entity{};
    if (!fresh) {
        fresh = how == Spawn::by_model ? entity_or_spawn(sim_, name) : sim_.spawn(name);
    }
    note(name, fresh, true);
    return fresh;
}

void EntityNames::note(std::string_view name, Entity entity, bool is_new) {
    constexpr int most_warnings = 5;
    const World& world = sim_.world();
    const std::string plain = without_case_or_width(name);
    Entity other;
    if (const auto found = unfolded_.empty() ? unfolded_.end() : unfolded_.find(digest(plain));
        found != unfolded_.end() && world.alive(found->second)) {
        other = found->second;
    } else if (plain != name) {
        unfolded_[digest(plain)] = entity;
        other = world.find(plain);
    }
    if (is_new && other && lookalikes_ != most_warnings) {
        warn_("the names " + in_quotes(world.name_of(other)) + " and " + in_quotes(name) +
              " differ only in case or width, and are two entities" +
              (++lookalikes_ == most_warnings ? "; further such names are not listed" : ""));
    }
}

}  // namespace takt::frontend
