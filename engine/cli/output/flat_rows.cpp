#include "cli/output/flat_rows.hpp"

#include "state/own_stores.hpp"

namespace takt::detail {

FlatRows::FlatRows(Type type) : type_{std::move(type)} {
    if (type_.kind() != Kind::table) {
        leading_ = {"id", "name"};
    }
    std::vector<std::string> taken = leading_;
    taken.emplace_back("tick");
    fields_ = flat_fields(type_, std::move(taken));
}

std::vector<std::string> FlatRows::columns() const {
    std::vector<std::string> names = leading_;
    for (const FlatField& field : fields_) {
        names.push_back(field.name);
    }
    return names;
}

std::vector<const Store*> FlatRows::stores_in(const World& world) const {
    std::vector<const Store*> stores;
    for (const Role role : {Role::resource, Role::component, Role::table}) {
        if (const Store* store = storage_of(world)->find(info_of(type_), tag_of(role))) {
            stores.push_back(store);
        }
    }
    return stores;
}

std::size_t FlatRows::count(const World& world) const {
    std::size_t rows = 0;
    for (const Store* store : stores_in(world)) {
        rows += store->size();
    }
    return rows;
}

void FlatRows::each(const World& world,
                    const std::function<void(std::span<const ValueView>)>& visit,
                    std::size_t most) const {
    std::vector<ValueView> cells;
    for (const Store* store : stores_in(world)) {
        for_each_row(*store, [&](RowId row, const void* value) {
            if (most == 0) {
                return;
            }
            --most;
            const Entity entity{row.index, storage_of(world)->generation(row.index)};
            const std::string name{store->per_entity ? world.name_of(entity) : ""};
            cells.assign(leading_.size(), {});
            if (store->per_entity) {
                cells = {ValueView::of(entity), ValueView::of(name)};
            }
            for (const FlatField& field : fields_) {
                cells.push_back(field.within(field.in_key
                                                 ? ValueView{*info_of(type_).key, row.key}
                                                 : ValueView{row_type(info_of(type_)), value}));
            }
            visit(cells);
        });
    }
}

}  // namespace takt::detail
