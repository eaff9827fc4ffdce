#pragma once

#include <takt/detail/access.hpp>
#include <takt/detail/signature.hpp>
#include <takt/detail/world_data.hpp>
#include <takt/table.hpp>

#include <functional>
#include <string_view>
#include <vector>

namespace takt {

class Reader;
class World;

namespace detail {

/// Builds one type of derived view. The recipe's address identifies that type.
struct ViewRecipe {
    std::shared_ptr<const void> (*build)(const ViewRecipe&, const Reader&);
};

template <class View>
inline constexpr ViewRecipe view_recipe{
    [](const ViewRecipe& /*unused*/, const Reader& reader) -> std::shared_ptr<const void> {
        return std::make_shared<const View>(reader);
    }};

/// The view that a rule last asked for.
struct FoundView {
    const ViewRecipe* recipe = nullptr;
    const void* data = nullptr;
};

}  // namespace detail

/// A derived view whose value has a run-time type. Copies of a `DerivedView` are the same view. See
/// `Reader::derived`.
///
///     const takt::DerivedView people{[=](const takt::Reader& world) {
///         return takt::Value::of(world.entities(person));
///     }};
class DerivedView {
public:
    explicit DerivedView(std::function<Value(const Reader&)> build);

private:
    friend Reader;

    std::shared_ptr<const detail::ViewRecipe> recipe_;
};

/// The rows of one component, for many consecutive lookups. Valid until the world is next written.
///
///     const auto purses = ctx.lookup<Purse>();
///     for (const takt::Entity guest : guests) { paying += purses.try_get(guest) ? 1 : 0; }
template <class T>
class Lookup {
public:
    /// Returns the entity's component, or null if the entity has none or is gone.
    [[nodiscard]] const T* try_get(Entity entity) const {
        const std::uint32_t number = entity.index / detail::page_slots;
        const std::uint32_t slot = entity.index % detail::page_slots;
        if (number >= blocks_.size()) [[unlikely]] {
            return nullptr;
        }
        if (reused_ == nullptr) [[likely]] {
            if (entity.generation != 0) [[unlikely]] {
                return nullptr;
            }
        } else if (!reused_->current(entity)) {
            return nullptr;
        }
        const detail::Page* page = blocks_[number].page.get();
        if (page == nullptr || !page->has(slot)) [[unlikely]] {
            return nullptr;
        }
        return reinterpret_cast<const T*>(page->rows()) + page->position(slot);
    }

private:
    friend Reader;

    using Blocks = std::span<const detail::Column::Block>;

    Lookup(const detail::WorldData& world, const detail::Store* store)
        : blocks_{store == nullptr ? Blocks{} : store->column.blocks()},
          reused_{world.store(detail::generation_slot).column.size() == 0 ? nullptr : &world} {}

    Blocks blocks_;
    const detail::WorldData* reused_;  ///< The world, or null if no entity index has been reused.
};

/// The read interface shared by `World` and by the `Context` that rules get. References are valid
/// until the world is next written, so references into a copied `World` last as long as the copy.
///
///     std::int64_t total = 0;
///     world.each([&](const Purse& purse) { total += purse.coins; });
class Reader {
public:
    /// Returns the number of the running tick or, between ticks, of the last. The first tick is 1.
    [[nodiscard]] std::uint64_t tick() const { return clock().tick; }

    /// Returns how many fixed steps have started, including the running step.
    [[nodiscard]] std::uint64_t step() const { return clock().step; }

    /// Returns the sum of all ticks' elapsed times, including the running tick's.
    [[nodiscard]] std::chrono::nanoseconds total_elapsed() const { return clock().total; }

    /// Returns false for a stale or null handle.
    [[nodiscard]] bool alive(Entity entity) const;

    /// Returns the number of living entities.
    [[nodiscard]] std::size_t entity_count() const;

    /// Returns the entity with this name, or the null handle.
    [[nodiscard]] Entity find(std::string_view name) const;

    /// Returns the entity's name, which is empty if the entity has no name or is gone.
    [[nodiscard]] std::string_view name_of(Entity entity) const;

    /// Returns an entity's component, or null if the entity has none or is gone.
    template <class T>
    [[nodiscard]] const T* try_get(Entity entity) const {
        return static_cast<const T*>(component_of(detail::info_of<T>(), entity));
    }

    /// Returns a `Lookup`, which finds the component's storage once for many calls of `try_get`.
    template <class T>
    [[nodiscard]] Lookup<T> lookup() const {
        return {data(), store(detail::info_of<T>(), Role::component)};
    }

    /// Returns an entity's component. Throws `Error` if the entity has none or is gone.
    template <class T>
    [[nodiscard, gnu::always_inline]] const T& get(Entity entity) const {
        const T* row = try_get<T>(entity);
        if (row == nullptr) {
            throw_no_component(detail::info_of<T>(), entity);
        }
        return *row;
    }

    /// Returns whether the entity is alive and has the component.
    template <class T>
    [[nodiscard]] bool has(Entity entity) const {
        return try_get<T>(entity) != nullptr;
    }

    /// Returns how many entities have the component.
    template <class T>
    [[nodiscard]] std::size_t count() const {
        const detail::Store* rows = store(detail::info_of<T>(), Role::component);
        return rows == nullptr ? 0 : rows->size();
    }

    /// Calls `visit`, in index order, for each entity with all the components that `visit` takes.
    /// Parameters are `const T&` or `Entity`. `visit` sees the world as it was when `each` began.
    template <class Visit>
    void each(Visit&& visit) const {
        constexpr typename detail::Signature<Visit>::Parameters parameters;
        static_assert(only_reads(parameters),
                      "a world is read-only: take const T&, and change rows with an update set");
        if constexpr (only_reads(parameters)) {
            scan(visit, parameters);
        }
    }

    /// Returns a resource, or null if there is none.
    template <class T>
    [[nodiscard]] const T* try_resource() const {
        return static_cast<const T*>(resource_of(detail::info_of<T>()));
    }

    /// Returns a resource. Throws `Error` if there is none.
    template <class T>
    [[nodiscard]] const T& resource() const {
        const T* row = try_resource<T>();
        if (row == nullptr) {
            throw_no_resource(detail::info_of<T>());
        }
        return *row;
    }

    /// Returns a view of a table. A table that was never written is empty.
    template <detail::TableType T>
    [[nodiscard]] TableView<typename T::Key, typename T::Mapped> table() const {
        return TableView<typename T::Key, typename T::Mapped>{table_store(detail::info_of<T>())};
    }

    /// Returns one row of a table, or null. Faster than `table`, and valid until the next write.
    template <class T>
    [[nodiscard]] const typename T::Mapped* try_get(const TableRow<T>& row) const {
        const detail::Store* rows = store(detail::info_of<T>(), Role::table);
        return static_cast<const typename T::Mapped*>(rows == nullptr ? nullptr
                                                                      : rows->tree.find(&row.key));
    }

    /// Returns a cached lookup structure, `View{reader}`, which must be a pure function of this
    /// world and copy any data that it keeps. The view is built on first use, and rebuilt only
    /// after something that it read is written. In a rule, the view is valid until the rule
    /// returns, and repeated calls take no lock. In an acceptor, every write to the view's inputs
    /// causes a rebuild, so prefer a table there.
    ///
    ///     struct Richest {
    ///         explicit Richest(const takt::Reader& world) { world.each(...); }
    ///     };
    ///     const Richest& richest = ctx.derived<Richest>();
    template <class View>
    [[nodiscard]] const View& derived() const {
        if (last_view_.recipe == &detail::view_recipe<View>) {
            return *static_cast<const View*>(last_view_.data);
        }
        return *static_cast<const View*>(look_up(detail::view_recipe<View>));
    }

    /// Returns the value of a view that was defined at run time, which is cached in the same way.
    [[nodiscard]] std::shared_ptr<const Value> derived(const DerivedView& view) const;

    /// Returns an entity other than `except` that has the component, each with the same chance, or
    /// null if there is none. If under a quarter of the entities have the component, the time grows
    /// by one step for each 512 entities.
    [[nodiscard]] Entity random_entity(const Type& component, Rng& rng, Entity except = {}) const;

    /// Returns a random stream that is the same for every caller with this `name` in one tick and
    /// step. A derived view may draw from it, and is then rebuilt for each tick and step.
    [[nodiscard]] Rng common_rng(std::string_view name) const;

    /// Returns the types that have rows in `role`, sorted by name.
    [[nodiscard]] std::vector<Type> types(Role role) const;

    /// Return the number and the list of entities that have a component, given its run-time type.
    [[nodiscard]] std::size_t count(const Type& component) const;
    [[nodiscard]] std::vector<Entity> entities(const Type& component) const;

    /// Returns a copy of all rows of a component, as a vector in the order of `entities`.
    [[nodiscard]] Value column(const Type& component) const;

    /// Returns the row or field at `address`, or an empty view if it is absent.
    [[nodiscard]] ValueView try_get(const Address& address) const;

    /// Returns a view of a table, given its run-time type.
    [[nodiscard]] TableView<ValueView, ValueView> table(const Type& type) const;

    // Not copyable: code that meant to copy a World would get a dangling Reader.
    Reader(const Reader&) = delete;
    Reader& operator=(const Reader&) = delete;
    [[gnu::always_inline]] ~Reader() { release_views(); }

protected:
    /// `world` must outlive the reader.
    explicit Reader(const detail::Shared<detail::WorldData>& world,
                    const detail::ReadObserver* observer = nullptr)
        : world_{&world}, observer_{observer} {}

    [[nodiscard]] const detail::WorldData& data() const { return **world_; }

    [[nodiscard]] const detail::Shared<detail::WorldData>& source() const { return *world_; }
    [[nodiscard]] const detail::ReadObserver* observer() const { return observer_; }

    /// Whether this reader keeps the derived views that it looks up. Threads share a `World`, so a
    /// `World` keeps none.
    enum class Views : std::uint8_t { forget, remember_last, hold };

    Views views_ = Views::forget;
    mutable detail::FoundView last_view_;

    [[gnu::always_inline]] void release_views() {
        if (held_views_ != nullptr) [[unlikely]] {
            delete_held_views();
        }
    }

private:
    [[nodiscard]] const void* look_up(const detail::ViewRecipe& recipe) const;
    [[nodiscard]] const void* component_of(const detail::TypeInfo& type, Entity entity) const;
    [[nodiscard]] const void* resource_of(const detail::TypeInfo& type) const;
    void delete_held_views();
    void note_clock_read() const;
    [[nodiscard]] const detail::Store& own_store(detail::Slot slot) const;
    [[nodiscard]] detail::Shared<detail::Store> table_store(const detail::TypeInfo& type) const;
    [[noreturn]] void throw_no_component(const detail::TypeInfo& type, Entity entity) const;
    [[noreturn]] static void throw_no_resource(const detail::TypeInfo& type);

    [[nodiscard]] const detail::Clock& clock() const {
        if (observer_ != nullptr) {
            note_clock_read();
        }
        return data().clock;
    }

    [[nodiscard]] const detail::Store* store(const detail::TypeInfo& type, Role role) const {
        if (observer_ != nullptr && !observer_->ignored[type]) {
            observer_->on_read(type, detail::tag_of(role));
        }
        return data().find(type, detail::tag_of(role));
    }

    template <class... P>
    static constexpr bool only_reads(detail::TypeList<P...> /*unused*/) {
        return (!std::is_same_v<P, std::remove_cvref_t<P>&> && ...);
    }

    template <class P>
    [[nodiscard]] const detail::Store* store_for() const {
        using T = std::remove_cvref_t<P>;
        if constexpr (std::is_same_v<T, Entity>) {
            return &own_store(detail::living_slot);
        } else {
            return store(detail::info_of<T>(), Role::component);
        }
    }

    template <class Visit, class... P>
    void scan(Visit& visit, detail::TypeList<P...> /*unused*/) const {
        static_assert(sizeof...(P) != 0, "each needs an Entity or a const T& to visit");
        const detail::Shared<detail::WorldData> pinned = *world_;
        const std::array stores{store_for<P>()...};
        const detail::Column& generations = pinned->store(detail::generation_slot).column;
        for (const detail::Store* rows : stores) {
            if (rows == nullptr) {
                return;
            }
        }
        for (std::uint32_t number = 0; number != stores[0]->column.page_count(); ++number) {
            std::array<const detail::Page*, sizeof...(P)> pages{};
            detail::Mask matches;
            matches.words.fill(UINT64_MAX);
            for (std::size_t i = 0; i != pages.size(); ++i) {
                pages[i] = stores[i]->column.page(number);
                matches &= pages[i] == nullptr ? detail::Mask{} : pages[i]->present;
            }
            matches.for_each([&](std::uint32_t slot) {
                const Entity entity =
                    detail::entity_at(number * detail::page_slots, slot, generations.page(number));
                [&]<std::size_t... I>(std::index_sequence<I...>) {
                    visit(argument<std::remove_cvref_t<P>>(*pages[I], slot, entity)...);
                }
                (std::index_sequence_for<P...>{});
            });
        }
    }

    template <class T>
    static const T& argument(const detail::Page& page, std::uint32_t slot, const Entity& entity) {
        if constexpr (std::is_same_v<T, Entity>) {
            return entity;
        } else {
            return reinterpret_cast<const T*>(page.rows())[page.position(slot)];
        }
    }

    const detail::Shared<detail::WorldData>* world_;
    const detail::ReadObserver* observer_;
    mutable std::vector<std::shared_ptr<const void>>* held_views_ = nullptr;  ///< Owned.
};

namespace detail {

/// A reader for the engine's own use, outside a `World` or a `Context`.
struct PlainReader : Reader {
    explicit PlainReader(const Shared<WorldData>& world, const ReadObserver* listener = nullptr)
        : Reader{world, listener} {}
};

}  // namespace detail

}  // namespace takt
