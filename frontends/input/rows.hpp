#pragma once

// Counts and visits the rows of a type, whether it is a component, a resource or a table.

#include <takt/world.hpp>

namespace takt::frontend {

inline std::size_t count_rows_of(const World& world, const Type& type) {
    return type.kind() == Kind::table
               ? world.table(type).size()
               : world.count(type) + (world.try_get(Address::resource(type)) ? 1 : 0);
}

/// Calls `visit(entity, key, row)` for the first `most` rows. The entity is null unless the row is
/// a component, and the key is empty unless the row is in a table.
template <class Visit>
void each_row(const World& world, const Type& type, std::size_t most, const Visit& visit) {
    if (type.kind() == Kind::table) {
        const auto table = world.table(type);
        for (auto row = table.begin(); row != table.end() && most != 0; ++row, --most) {
            visit(Entity{}, (*row).key, (*row).value);
        }
        return;
    }
    if (const ValueView row = world.try_get(Address::resource(type)); row && most != 0) {
        visit(Entity{}, ValueView{}, row);
        --most;
    }
    const std::vector<Entity> entities = world.entities(type);
    for (const Entity entity : std::span{entities}.first(std::min(most, entities.size()))) {
        visit(entity, ValueView{}, world.try_get(Address::component(type, entity)));
    }
}

}  // namespace takt::frontend
