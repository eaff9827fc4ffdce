#pragma once

#include "cli/input/entity_names.hpp"

#include <map>

namespace takt::detail {

/// The entities that the ids in some panels stand for. The panels are of one run, so they join by
/// id.
class PanelIds {
public:
    /// The id that a cell such as `#3.1` holds, or else null.
    static Entity parse(std::string_view cell);

    /// Notes the id and name of a row.
    void add(Entity id, const std::string& name) { rows_.try_emplace(id, name, Entity{}); }

    /// Spawns them in the order of their ids. One that the set-up has made is taken as it is.
    void spawn_all(Simulation& sim, const World& set_up, EntityNames& names);

    /// An id that neither a panel nor the set-up has gives a stale handle, as its entity may have
    /// died.
    Entity find(Entity id, const World& set_up);

    /// The first of those.
    [[nodiscard]] Entity unknown() const { return unknown_; }

private:
    std::map<Entity, std::pair<std::string, Entity>> rows_;
    Entity unknown_;
};

}  // namespace takt::detail
