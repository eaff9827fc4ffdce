#include <takt/world.hpp>

#include "types/digest.hpp"

namespace takt {

using detail::digest_words;

World::World(Seed seed) : Reader{storage_}, storage_{new detail::WorldData{seed}} {}

// Sums keep the order of stores out of the hash, and an empty store adds nothing to it.
std::uint64_t World::hash() const {
    const detail::WorldData& world = data();
    std::uint64_t rows = 0;
    for (const auto& store : world.stores()) {
        if (store->size() != 0 && store.get() != &world.store(detail::name_index_slot)) {
            rows += digest_words({store->type.info().name_hash, store->tag,
                                  store->column.hash() + store->tree.hash()});
        }
    }
    std::uint64_t disabled = 0;
    for (const std::string& name : world.disabled) {
        disabled += detail::digest(name);
    }
    const detail::Clock& clock = world.clock;
    return digest_words({rows, disabled, world.seed.low, world.seed.high, clock.tick, clock.step,
                         static_cast<std::uint64_t>(clock.total.count()),
                         static_cast<std::uint64_t>(clock.accumulator.count()),
                         clock.drawing_edits});
}

}  // namespace takt
