#include "experiment/input/panel_ids.hpp"

#include <charconv>

namespace takt::frontend {

Entity PanelIds::parse(std::string_view cell) {
    Entity id;
    const char* const end = cell.data() + cell.size();
    if (cell.starts_with('#')) {
        const char* const rest = std::from_chars(cell.data() + 1, end, id.index).ptr;
        std::from_chars(rest + (rest == end ? 0 : 1), end, id.generation);
    }
    return id && to_string(id) == cell ? id : Entity{};
}

void PanelIds::spawn_all(Simulation& sim, const World& set_up, EntityNames& names) {
    for (auto& [id, row] : rows_) {
        auto& [name, entity] = row;
        entity = !name.empty()                                    ? names.find_or_add(name)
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
