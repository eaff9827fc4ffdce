#include <takt/reader.hpp>

#include "base/types/digest.hpp"
#include "state/own_stores.hpp"
#include "state/view_cache.hpp"

#include <algorithm>

namespace takt {

using detail::Store;
using detail::TypeInfo;

namespace {

[[gnu::always_inline]] inline const void* row_of(const detail::WorldData& world,
                                                 const TypeInfo& type, Role role, Entity entity) {
    const detail::Slot slot = world.slot_of(type, detail::tag_of(role));
    if (slot == detail::no_slot || (role == Role::component && !world.current(entity)))
        [[unlikely]] {
        return nullptr;
    }
    return world.store(slot).column.find(role == Role::component ? entity.index : 0);
}

// Kept out of line, so that an unobserved read makes no call and saves no registers.
[[gnu::noinline]] const void* observed_row_of(const detail::WorldData& world, const TypeInfo& type,
                                              Entity entity, Role role,
                                              const detail::ReadObserver& observer) {
    observer.on_read(type, detail::tag_of(role));
    return row_of(world, type, role, entity);
}

/// Returns the index of a random row. The draws depend only on which indices have rows.
std::uint32_t random_index(const detail::Column& column, Rng& rng) {
    const auto rows_in = [&](std::uint32_t number) -> std::size_t {
        return column.page(number) == nullptr ? 0 : column.page(number)->count;
    };
    std::uint32_t pages = column.page_count();
    while (rows_in(pages - 1) == 0) {
        --pages;
    }
    const std::size_t span = std::size_t{pages} * detail::page_slots;
    while (span <= 4 * column.size()) {
        const auto index = static_cast<std::uint32_t>(rng.uniform(0U, span - 1));
        if (column.find(index) != nullptr) {
            return index;
        }
    }
    std::size_t rank = rng.uniform(0U, column.size() - 1);
    std::uint32_t number = 0;
    for (; rank >= rows_in(number); ++number) {
        rank -= rows_in(number);
    }
    return number * detail::page_slots +
           column.page(number)->present.nth(static_cast<std::uint32_t>(rank));
}

struct RunTimeRecipe : detail::ViewRecipe {
    std::function<Value(const Reader&)> body;

    static std::shared_ptr<const void> run(const ViewRecipe& self, const Reader& world) {
        return std::make_shared<const Value>(static_cast<const RunTimeRecipe&>(self).body(world));
    }
};

}  // namespace

DerivedView::DerivedView(std::function<Value(const Reader&)> build)
    : recipe_{std::make_shared<const RunTimeRecipe>(
          RunTimeRecipe{{RunTimeRecipe::run}, std::move(build)})} {}

const void* Reader::component_of(const TypeInfo& type, Entity entity) const {
    if (observer_ != nullptr && !observer_->ignored[type]) [[unlikely]] {
        return observed_row_of(data(), type, entity, Role::component, *observer_);
    }
    return row_of(data(), type, Role::component, entity);
}

const void* Reader::resource_of(const TypeInfo& type) const {
    if (observer_ != nullptr && !observer_->ignored[type]) [[unlikely]] {
        return observed_row_of(data(), type, {}, Role::resource, *observer_);
    }
    return row_of(data(), type, Role::resource, {});
}

void Reader::delete_held_views() {
    delete std::exchange(held_views_, nullptr);
}

void Reader::note_clock_read() const {
    observer_->on_read(detail::info_of<detail::Living>(), detail::clock_tag);
}

const Store& Reader::own_store(detail::Slot slot) const {
    const Store& rows = data().store(slot);
    if (observer_ != nullptr) {
        observer_->on_read(detail::info_of(rows.type), rows.tag);
    }
    return rows;
}

bool Reader::alive(Entity entity) const {
    return own_store(detail::living_slot).column.find(entity.index) != nullptr &&
           data().current(entity);
}

std::size_t Reader::entity_count() const {
    return own_store(detail::living_slot).size();
}

Entity Reader::find(std::string_view name) const {
    return own_store(detail::name_slot).size() == 0 ? Entity{} : detail::find_name(data(), name);
}

std::string_view Reader::name_of(Entity entity) const {
    const void* name = own_store(detail::name_slot).column.find(entity.index);
    if (name == nullptr || !data().current(entity)) {
        return {};
    }
    return *static_cast<const std::string*>(name);
}

std::vector<Type> Reader::types(Role role) const {
    if (observer_ != nullptr) {
        observer_->on_read(detail::info_of<detail::Living>(), detail::catalogue_tag);
    }
    std::vector<Type> types;
    for (const auto& rows : data().stores()) {
        if (rows->tag == detail::tag_of(role) && rows->size() != 0) {
            types.push_back(rows->type);
        }
    }
    std::ranges::sort(types, {}, &Type::name);
    return types;
}

std::size_t Reader::count(const Type& component) const {
    const Store* rows = store(detail::info_of(component), Role::component);
    return rows == nullptr ? 0 : rows->size();
}

std::vector<Entity> Reader::entities(const Type& component) const {
    std::vector<Entity> found;
    if (const Store* rows = store(detail::info_of(component), Role::component)) {
        found.resize(rows->size());
        const detail::Column& generations = data().store(detail::generation_slot).column;
        Entity* next = found.data();
        for (std::uint32_t number = 0; number != rows->column.page_count(); ++number) {
            const detail::Page* const reused = generations.page(number);
            if (const detail::Page* page = rows->column.page(number)) {
                page->present.for_each([&](std::uint32_t slot) {
                    *next++ = detail::entity_at(number * detail::page_slots, slot, reused);
                });
            }
        }
    }
    return found;
}

Value Reader::column(const Type& component) const {
    Value copy{Type::vector(component)};
    const TypeInfo& type = detail::info_of(component);
    if (const Store* rows = store(type, Role::component); rows != nullptr && rows->size() != 0) {
        copy.edit().resize(rows->size());
        auto* next = static_cast<std::byte*>(copy.edit().at(0).data());
        for (std::uint32_t number = 0; number != rows->column.page_count(); ++number) {
            const detail::Page* const page = rows->column.page(number);
            if (page != nullptr && type.trivial && page->count == detail::page_slots) {
                next = std::copy_n(page->rows(), detail::page_slots * type.size, next);
            } else if (page != nullptr) {
                page->present.for_each([&](std::uint32_t slot) {
                    detail::assign(type, std::exchange(next, next + type.size), page->row(slot));
                });
            }
        }
    }
    return copy;
}

ValueView Reader::try_get(const Address& address) const {
    const Store* rows = store(detail::info_of(address.type()), address.role());
    const bool component = address.role() == Role::component;
    if (rows == nullptr || (component && !data().current(address.entity()))) {
        return {};
    }
    const void* row = rows->find({component ? address.entity().index : 0, address.key().data()});
    if (row == nullptr) {
        return {};
    }
    return detail::view_of(detail::part_type(detail::row_type(detail::info_of(address.type())),
                                             detail::offset_of(address)),
                           detail::part_of(row, detail::offset_of(address)));
}

TableView<ValueView, ValueView> Reader::table(const Type& type) const {
    if (type.kind() != Kind::table) {
        throw Error{type.name() + " is not a table"};
    }
    return TableView<ValueView, ValueView>{table_store(detail::info_of(type))};
}

detail::Shared<Store> Reader::table_store(const TypeInfo& type) const {
    if (store(type, Role::table) == nullptr) {
        return {};
    }
    return data().stores()[data().slot_of(type, detail::tag_of(Role::table))];
}

const void* Reader::look_up(const detail::ViewRecipe& recipe) const {
    const std::shared_ptr<const void> view = data().views().get(recipe, *world_, observer_);
    if (views_ == Views::remember_last) {
        last_view_ = {&recipe, view.get()};
    } else if (views_ == Views::hold && held_views_ == nullptr) {
        held_views_ = new std::vector<std::shared_ptr<const void>>(1, view);
    } else if (views_ == Views::hold && held_views_->back() != view) {
        held_views_->push_back(view);
    }
    return view.get();
}

std::shared_ptr<const Value> Reader::derived(const DerivedView& view) const {
    return std::static_pointer_cast<const Value>(
        data().views().get(*view.recipe_, *world_, observer_, view.recipe_));
}

Entity Reader::random_entity(const Type& component, Rng& rng, Entity except) const {
    const Store* rows = store(detail::info_of(component), Role::component);
    const bool has_exception =
        rows != nullptr && data().current(except) && rows->column.find(except.index) != nullptr;
    if (rows == nullptr || rows->size() == (has_exception ? 1 : 0)) {
        return {};
    }
    for (;;) {
        const std::uint32_t index = random_index(rows->column, rng);
        if (!has_exception || index != except.index) {
            return {index, data().generation(index)};
        }
    }
}

Rng Reader::common_rng(std::string_view name) const {
    const std::uint64_t who =
        detail::digest_words({detail::digest("common"), detail::digest(name)});
    return Rng{data().seed, {0, clock().step, clock().tick, who}};
}

void Reader::throw_no_component(const TypeInfo& type, Entity entity) const {
    const std::string asked = "cannot get " + type.name + " of " + detail::label_of(data(), entity);
    if (!entity) {
        throw Error{asked + ": the handle is null"};
    }
    if (detail::is_provisional(entity)) {
        throw Error{asked + ": it exists only once its update set is accepted"};
    }
    if (!data().alive(entity)) {
        throw Error{asked + ": the entity is gone; test alive() or use try_get"};
    }
    throw Error{asked + ": it has none; test has() or use try_get"};
}

void Reader::throw_no_resource(const TypeInfo& type) {
    throw Error{"the world has no resource " + type.name + ": add one in the set-up"};
}

}  // namespace takt
