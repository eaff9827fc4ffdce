#include <takt/world.hpp>

#include "base/types/digest.hpp"
#include "state/own_stores.hpp"

namespace takt {

World::World(Seed seed) : Reader{storage_}, storage_{new detail::WorldData{seed}} {}

// The stores' hashes are summed, so that their order does not affect the result.
std::uint64_t World::hash() const {
    std::uint64_t stores = 0;
    for (std::size_t slot = 0; slot != data().stores().size(); ++slot) {
        stores += hash_store(data(), static_cast<detail::Slot>(slot));
    }
    return hash_world(data(), stores);
}

std::uint64_t detail::hash_store(const WorldData& world, Slot slot) {
    const Store& store = world.store(slot);
    if (store.size() == 0 || slot == name_index_slot) {
        return 0;
    }
    return digest_words({detail::info_of(store.type).name_hash, store.tag,
                         store.column.hash() + store.tree.hash()});
}

std::uint64_t detail::hash_world(const WorldData& world, std::uint64_t stores) {
    std::uint64_t disabled = 0;
    for (const std::string& name : world.disabled) {
        disabled += digest(name);
    }
    const Clock& clock = world.clock;
    return digest_words({stores, disabled, world.seed.low, world.seed.high, clock.tick, clock.step,
                         static_cast<std::uint64_t>(clock.total.count()),
                         static_cast<std::uint64_t>(clock.accumulator.count()),
                         clock.random_edit_count});
}

}  // namespace takt
