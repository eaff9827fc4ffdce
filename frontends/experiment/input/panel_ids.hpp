#pragma once

#include "experiment/input/entity_names.hpp"

#include <map>

namespace takt::frontend {

/// Maps the entity ids in panel files (the output of `--panel`) to entities. The panels come from
/// one run, so they are joined by id.
class PanelIds {
public:
    /// Records the id and name of a row.
    void add(Entity id, const std::string& name) { rows_.try_emplace(id, name, Entity{}); }

    /// Spawns the recorded entities in id order, reusing any that the set-up has already created.
    void spawn_all(Simulation& sim, const World& set_up, EntityNames& names);

    /// Returns the entity for `id`. An id that is in neither a panel nor the set-up yields a stale
    /// handle, because its entity may have been destroyed.
    Entity find(Entity id, const World& set_up);

    /// The first id for which `find` returned a stale handle, or null.
    [[nodiscard]] Entity unknown() const { return unknown_; }

private:
    std::map<Entity, std::pair<std::string, Entity>> rows_;
    Entity unknown_;
};

}  // namespace takt::frontend
