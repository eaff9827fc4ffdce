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
inline constexpr Slot name_index_slot = 3;  ///< Derived from the names, so not hashed.

struct Clock {
    std::uint64_t tick = 0;
    std::uint64_t step = 0;
    std::chrono::nanoseconds total{};
    std::chrono::nanoseconds accumulator{};
    std::uint64_t random_edit_count =
        0;  ///< Host edits since the last tick that drew a random number.
};

/// The copy-on-write state that a `World` points to.
class WorldData : public Counted {
public:
    explicit WorldData(Seed world_seed);
    WorldData(const WorldData& other);
    WorldData& operator=(const WorldData&) = delete;
    ~WorldData();

    [[nodiscard]] Slot slot_of(const TypeInfo& type, StoreTag tag) const {
        for (auto probe = static_cast<std::size_t>(type.id + tag);; ++probe) {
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

    /// Returns a store for writing, copying it first if shared.
    [[gnu::always_inline]] Store& write(Slot slot) {
        Shared<Store>& store = stores_[slot];
        if (!store.unique()) [[unlikely]] {
            detach(store);
        }
        ++store->version;
        return *store;
    }

    /// Returns a store's column for writing, or null if the world or the store is shared.
    [[gnu::always_inline]] Column* write_unshared(Slot slot) {
        Store& store = *stores_[slot];
        if (!unique() || !store.unique()) [[unlikely]] {
            return nullptr;
        }
        ++store.version;
        return &store.column;
    }

    /// Returns the slot of a store, creating the store if needed.
    Slot ensure(const TypeInfo& type, StoreTag tag, bool per_entity);

    /// Throws if another type of the same name has rows. Empty stores are not part of the state.
    void check_name(const TypeInfo& type) const;

    [[nodiscard, gnu::always_inline]] std::uint32_t generation(std::uint32_t index) const {
        const void* row = store(generation_slot).column.find(index);
        return row == nullptr ? 0 : load<std::uint32_t>(row);
    }

    /// Returns whether `entity` has its index's current generation. If so, a row proves it alive.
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
        // An index below `free_from` that has never been destroyed must be in use.
        return (generation == nullptr && entity.index < free_from) ||
               store(living_slot).column.find(entity.index) != nullptr;
    }

    /// Returns a token. Two worlds with equal tokens have the same stores in the same slots.
    [[nodiscard]] std::shared_ptr<const void> layout() const { return index_; }
    [[nodiscard]] bool has_layout(const std::shared_ptr<const void>& layout) const {
        return layout == index_;
    }

    [[nodiscard]] ViewCache& views() const;

    Seed seed;
    Clock clock;
    std::vector<std::string> disabled;  ///< The names of disabled systems, sorted.
    std::uint32_t free_from = 0;        ///< A search hint: no lower index is free.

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
    const Entry* entries_ = nullptr;                   // Caches `index_->data()`.
    std::size_t index_mask_ = 0;
    mutable std::atomic<ViewCache*> views_{nullptr};  // Owned, and created on first use.
};

void dispose(WorldData* world) noexcept;
void detach(Shared<WorldData>& world);

/// Returns the world for writing, copying it first if shared.
inline WorldData& writable(Shared<WorldData>& world) {
    if (!world.unique()) [[unlikely]] {
        detach(world);
    }
    return *world;
}

/// Returns the entity in `slot` of the page whose first index is `first`.
inline Entity entity_at(std::uint32_t first, std::uint32_t slot, const Page* generations) {
    if (generations == nullptr || !generations->present.test(slot)) {
        return {first + slot, 0};
    }
    const std::size_t offset = generations->position(slot) * sizeof(std::uint32_t);
    return {first + slot, load<std::uint32_t>(generations->rows() + offset)};
}

}  // namespace takt::detail
