#pragma once

#include <takt/detail/store.hpp>
#include <takt/random.hpp>

#include <chrono>

namespace takt::detail {

class ViewCache;

/// The position of a store in its world. Stores are only ever added, so a slot keeps its meaning.
using Slot = std::uint16_t;

inline constexpr Slot no_slot = UINT16_MAX;

// The engine's own stores come first in every world.
inline constexpr Slot living_slot = 0;      ///< A row for each entity that is alive.
inline constexpr Slot generation_slot = 1;  ///< A row for each index that is past generation 0.
inline constexpr Slot name_slot = 2;        ///< A row for each entity that has a name.
inline constexpr Slot name_index_slot = 3;  ///< Finds names. Derived from them, so not hashed.

struct Clock {
    std::uint64_t tick = 0;
    std::uint64_t step = 0;
    std::chrono::nanoseconds total{};
    std::chrono::nanoseconds accumulator{};
    std::uint64_t drawing_edits = 0;  ///< Host edits since the last tick that drew a random number.
};

/// What a `World` points to.
class WorldData : public Counted {
public:
    explicit WorldData(Seed world_seed);
    WorldData(const WorldData& other);
    WorldData& operator=(const WorldData&) = delete;
    ~WorldData();

    [[nodiscard]] Slot slot_of(const TypeInfo& type, StoreTag tag) const {
        for (std::size_t probe = type.id + tag;; ++probe) {
            const Entry& entry = entries_[probe & index_mask_];
            if (__builtin_expect(entry.type == type.id && entry.tag == tag, 1) || entry.type == 0) {
                return entry.slot;
            }
        }
    }

    [[nodiscard]] const Store* find(const TypeInfo& type, StoreTag tag) const {
        const Slot slot = slot_of(type, tag);
        return slot == no_slot ? nullptr : stores_[slot].get();
    }

    [[nodiscard]] const std::vector<Shared<Store>>& stores() const { return stores_; }
    [[nodiscard]] const Store& store(Slot slot) const { return *stores_[slot]; }

    /// A store, made safe to change.
    [[gnu::always_inline]] Store& write(Slot slot) {
        Shared<Store>& store = stores_[slot];
        if (!store.unique()) [[unlikely]] {
            detach(store);
        }
        ++store->version;
        return *store;
    }

    /// The same for its column if nothing must be copied for that, and else null.
    [[gnu::always_inline]] Column* write_unshared(Slot slot) {
        Store& store = *stores_[slot];
        if (!unique() || !store.unique()) [[unlikely]] {
            return nullptr;
        }
        ++store.version;
        return &store.column;
    }

    /// The slot of a store, which is added if it is new.
    Slot ensure(const TypeInfo& type, StoreTag tag, bool per_entity);

    /// Throws if another type of the same name has rows. An empty store is no part of the state.
    void check_name(const TypeInfo& type) const;

    [[nodiscard, gnu::always_inline]] std::uint32_t generation(std::uint32_t index) const {
        const void* row = store(generation_slot).column.find(index);
        return row == nullptr ? 0 : load<std::uint32_t>(row);
    }

    /// Whether `entity` would be the one at its index. A row there then shows that it is alive.
    [[nodiscard, gnu::always_inline]] bool current(Entity entity) const {
        const void* row = store(generation_slot).column.find(entity.index);
        return row == nullptr ? entity.generation == 0
                              : entity.generation == load<std::uint32_t>(row);
    }

    [[nodiscard, gnu::always_inline]] bool alive(Entity entity) const {
        const void* generation = store(generation_slot).column.find(entity.index);
        if (entity.generation != (generation == nullptr ? 0 : load<std::uint32_t>(generation))) {
            return false;
        }
        // An index that is not free and has never been given up is in use.
        return (generation == nullptr && entity.index < free_from) ||
               store(living_slot).column.find(entity.index) != nullptr;
    }

    /// Two worlds for which this is the same have the same stores in the same slots.
    [[nodiscard]] std::shared_ptr<const void> layout() const { return index_; }
    [[nodiscard]] bool has_layout(const std::shared_ptr<const void>& layout) const {
        return layout == index_;
    }

    [[nodiscard]] ViewCache& views() const;

    Seed seed;
    Clock clock;
    std::vector<std::string> disabled;  ///< Sorted.
    std::uint32_t free_from = 0;        ///< No lower index is free. It only saves time.

private:
    struct Entry {
        TypeId type = 0;
        StoreTag tag = 0;
        Slot slot = no_slot;
    };

    static void detach(Shared<Store>& store);
    void reindex();

    std::vector<Shared<Store>> stores_;
    std::shared_ptr<const std::vector<Entry>> index_;  // Open addressing, at most a quarter full.
    const Entry* entries_ = nullptr;                   // Those of `index_`.
    std::size_t index_mask_ = 0;
    mutable std::atomic<ViewCache*> views_{nullptr};  // Owned. The first reader to ask makes it.
};

void dispose(WorldData* world) noexcept;
void detach(Shared<WorldData>& world);

/// A world, made safe to change.
inline WorldData& writable(Shared<WorldData>& world) {
    if (!world.unique()) [[unlikely]] {
        detach(world);
    }
    return *world;
}

/// The entity in `slot` of the page that starts at `first`, given that page's generations.
inline Entity entity_at(std::uint32_t first, std::uint32_t slot, const Page* generations) {
    if (generations == nullptr || !generations->present.test(slot)) {
        return {first + slot, 0};
    }
    const std::size_t offset = generations->position(slot) * sizeof(std::uint32_t);
    return {first + slot, load<std::uint32_t>(generations->rows() + offset)};
}

}  // namespace takt::detail
