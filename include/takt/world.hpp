#pragma once

#include <takt/reader.hpp>

namespace takt {

/// All the state of a simulation at one moment, as a value. A copy costs a few nanoseconds, shares
/// storage, never changes, and can be read from any thread while the simulation goes on.
///
///     const takt::World before = sim.world();
///     sim.tick();
///     before.get<Purse>(ann);  // as it was
class World : public Reader {
public:
    /// A world with nothing in it.
    explicit World(Seed seed = {});

    // Moving copies, so that no World is ever left unusable.
    World(const World& other) : Reader{storage_}, storage_{other.storage_} {}
    World& operator=(const World& other) {
        storage_ = other.storage_;
        return *this;
    }
    ~World() = default;

    /// Equal for equal worlds on every machine, whatever their history. Its cost follows what
    /// changed since the last call. It finds accidents, and is no defence against forgery.
    [[nodiscard]] std::uint64_t hash() const;

    [[nodiscard]] Seed seed() const { return data().seed; }

    /// For the engine.
    [[nodiscard]] detail::Shared<detail::WorldData>& storage() { return storage_; }
    [[nodiscard]] const detail::Shared<detail::WorldData>& storage() const { return storage_; }

private:
    detail::Shared<detail::WorldData> storage_;
};

}  // namespace takt
