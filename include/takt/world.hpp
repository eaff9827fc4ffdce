#pragma once

#include <takt/reader.hpp>

namespace takt {
namespace detail {
inline Shared<WorldData>& storage_of(World& world);
inline const Shared<WorldData>& storage_of(const World& world);
}  // namespace detail

/// All the state of a simulation at one moment, as a value. A copy takes a few nanoseconds, shares
/// storage copy-on-write, never changes, and can be read from any thread while the simulation runs.
///
///     const takt::World before = sim.world();
///     sim.tick();
///     before.get<Purse>(ann);  // as it was
class World : public Reader {
public:
    /// Creates an empty world.
    explicit World(Seed seed = {});

    // A move is a copy, so that no World is ever left unusable.
    World(const World& other) : Reader{storage_}, storage_{other.storage_} {}
    World& operator=(const World& other) {
        storage_ = other.storage_;
        return *this;
    }
    ~World() = default;

    /// Returns a hash that is equal for equal worlds on every machine, whatever their history. The
    /// cost depends on what changed since the last call. The hash detects accidents, not forgery.
    [[nodiscard]] std::uint64_t hash() const;

    /// Returns the seed from which the world's random draws are derived.
    [[nodiscard]] Seed seed() const { return data().seed; }

private:
    friend detail::Shared<detail::WorldData>& detail::storage_of(World& world);
    friend const detail::Shared<detail::WorldData>& detail::storage_of(const World& world);

    detail::Shared<detail::WorldData> storage_;
};

inline detail::Shared<detail::WorldData>& detail::storage_of(World& world) {
    return world.storage_;
}

inline const detail::Shared<detail::WorldData>& detail::storage_of(const World& world) {
    return world.storage_;
}

}  // namespace takt
