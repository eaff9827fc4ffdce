#include <takt/detail/world_data.hpp>

#include "state/own_stores.hpp"
#include "state/view_cache.hpp"

namespace takt::detail {

WorldData::WorldData(Seed world_seed) : seed{world_seed} {
    reindex();
    ensure(info_of<Living>(), own_tag, true);
    ensure(info_of<std::uint32_t>(), own_tag, false);
    ensure(info_of<std::string>(), own_tag, true);
    ensure(info_of<NameIndex>(), own_tag, false);
}

WorldData::WorldData(const WorldData& other)
    : Counted{other},
      seed{other.seed},
      clock{other.clock},
      disabled{other.disabled},
      free_from{other.free_from},
      stores_{other.stores_},
      index_{other.index_},
      entries_{other.entries_},
      index_mask_{other.index_mask_} {
    if (const ViewCache* views = other.views_.load(std::memory_order_acquire)) {
        views_.store(new ViewCache{*views}, std::memory_order_relaxed);
    }
}

WorldData::~WorldData() {
    delete views_.load(std::memory_order_acquire);
}

ViewCache& WorldData::views() const {
    ViewCache* views = views_.load(std::memory_order_acquire);
    if (views == nullptr) {
        auto fresh = std::make_unique<ViewCache>();
        if (views_.compare_exchange_strong(views, fresh.get(), std::memory_order_acq_rel)) {
            views = fresh.release();
        }
    }
    return *views;
}

Slot WorldData::ensure(const TypeInfo& type, StoreTag tag, bool per_entity) {
    if (const Slot slot = slot_of(type, tag); slot != no_slot) {
        return slot;
    }
    if (stores_.size() == no_slot) {
        throw Error{"a world holds at most 65,535 types, and " + type.name + " is one too many"};
    }
    stores_.push_back(Shared<Store>{new Store{type_from(type), tag, per_entity}});
    reindex();
    return static_cast<Slot>(stores_.size() - 1);
}

void WorldData::check_name(const TypeInfo& type) const {
    // Stores with the same name and tag are in one probe sequence of the index. Mailboxes are
    // skipped, because their types come from the plan, which checks names itself.
    for (StoreTag tag = 0; tag <= own_tag; ++tag) {
        for (auto probe = static_cast<std::size_t>(type.id + tag);
             entries_[probe & index_mask_].type != 0; ++probe) {
            const Store& other = *stores_[entries_[probe & index_mask_].slot];
            if (info_of(other.type) != type && other.type.name() == type.name &&
                other.size() != 0) {
                throw_name_collision(type);
            }
        }
    }
}

// Call this after adding one store. The index is always a new object, since its address identifies
// the layout, but it reuses the old entries if they have room and no other world shares them.
void WorldData::reindex() {
    const std::size_t size = std::bit_ceil(4 * stores_.size() + 1);
    const bool takes_over = index_.use_count() == 1 && index_->size() == size;
    const auto fresh = std::make_shared<std::vector<Entry>>(takes_over ? 0 : size);
    std::vector<Entry>& index = *fresh;
    if (takes_over) {
        index.swap(const_cast<std::vector<Entry>&>(*index_));
    }
    index_ = fresh;
    const std::size_t mask = size - 1;
    for (std::size_t slot = takes_over ? stores_.size() - 1 : 0; slot != stores_.size(); ++slot) {
        const Store& store = *stores_[slot];
        auto probe = static_cast<std::size_t>(info_of(store.type).id + store.tag);
        while (index[probe & mask].type != 0) {
            ++probe;
        }
        index[probe & mask] = {info_of(store.type).id, store.tag, static_cast<Slot>(slot)};
    }
    entries_ = index_->data();
    index_mask_ = mask;
}

void WorldData::detach(Shared<Store>& store) {
    store = Shared<Store>{new Store{*store}};
}

void detach(Shared<WorldData>& world) {
    world = Shared<WorldData>{new WorldData{*world}};
}

void dispose(Store* store) noexcept {
    delete store;
}

void dispose(WorldData* world) noexcept {
    delete world;
}

}  // namespace takt::detail
