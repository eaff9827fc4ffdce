// A world as its single numbers, texts and handles, which the kit compares and varies.

#pragma once

#include <takt/world.hpp>

#include <map>

namespace takt::detail {

/// By place, such as `Hand.cards[0] of "ann"`. They are views of the world.
using Leaves = std::map<std::string, ValueView>;

Leaves leaves_of(const World& world);

/// Makes up values that are like those of a world.
class Variation {
public:
    Variation(const World& world, Rng& rng);

    /// Changes about half of a value's leaves.
    void vary(ValueRef value);

    /// The world with other values where `view` hides them. It need not be one that play can reach.
    World with_other_secrets(const World& view);

private:
    void vary_hidden(ValueRef value, ValueView seen);
    void vary_leaf(ValueRef leaf);

    const World& world_;
    Rng& rng_;
    std::map<Kind, std::vector<std::string>> texts_;  ///< Of the world's leaves.
    std::vector<Entity> entities_;
};

}  // namespace takt::detail
