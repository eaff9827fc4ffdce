// Flattens a world into leaves (numbers, strings, handles), which `playtest` compares and mutates.

#pragma once

#include <takt/world.hpp>

#include <map>

namespace takt::detail {

/// Maps a path, such as `Hand.cards[0] of "ann"`, to a view into the world.
using Leaves = std::map<std::string, ValueView>;

Leaves leaves_of(const World& world);

/// Generates random values that resemble those in a world.
class ValueMutator {
public:
    ValueMutator(const World& world, Rng& rng);

    /// Changes about half of a value's leaves.
    void vary(ValueRef value);

    /// Returns the world with the values that `view` hides mutated. Play may never reach it.
    World with_other_secrets(const World& view);

private:
    void vary_hidden(ValueRef value, ValueView seen);
    void vary_leaf(ValueRef leaf);

    const World& world_;
    Rng& rng_;
    std::map<Kind, std::vector<std::string>> texts_;  ///< The world's leaf values, as text.
    std::vector<Entity> entities_;
};

}  // namespace takt::detail
