#include "experiment/output/flat_rows.hpp"

namespace takt::frontend {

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

void FlatRows::each(const World& world,
                    const std::function<void(std::span<const ValueView>)>& visit,
                    std::size_t most) const {
    std::vector<ValueView> cells;
    each_row(world, type_, most, [&](Entity entity, ValueView key, ValueView row) {
        const std::string name{world.name_of(entity)};
        cells.assign(leading_.size(), {});
        if (entity) {
            cells = {ValueView::of(entity), ValueView::of(name)};
        }
        for (const FlatField& field : fields_) {
            cells.push_back(field.within(field.in_key ? key : row));
        }
        visit(cells);
    });
}

}  // namespace takt::frontend
