#include "experiment/input/panel_ids.hpp"

namespace takt::frontend {

void PanelIds::spawn_all(Simulation& sim, const World& set_up, EntityNames& names) {
    for (auto& [id, row] : rows_) {
        auto& [name, entity] = row;
        entity = !name.empty() ? names.find_or_spawn(name, EntityNames::Spawn::bare)
                 : set_up.alive(id) && set_up.name_of(id).empty() ? id
                                                                  : sim.spawn();
    }
}

Entity PanelIds::find(Entity id, const World& set_up) {
    if (const auto found = rows_.find(id); found != rows_.end()) {
        return found->second.second;
    }
    if (set_up.alive(id)) {
        return id;
    }
    unknown_ = unknown_ ? unknown_ : id;
    return never_alive(id.index);
}

}  // namespace takt::frontend
