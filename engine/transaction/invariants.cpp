#include "transaction/invariants.hpp"

namespace takt::detail {

bool invariant_holds(const Rule& invariant, const WorldData& world, Entity entity) {
    std::array<const void*, max_columns> rows;
    for (std::size_t i = 0; i != invariant.columns.size(); ++i) {
        const Store* store =
            world.find(info_of(invariant.columns[i].type), tag_of(Role::component));
        rows[i] = store == nullptr ? nullptr : store->column.find(entity.index);
        if (rows[i] == nullptr) {
            return true;
        }
    }
    return invariant.holds(invariant.callable.get(), entity, rows.data());
}

}  // namespace takt::detail
