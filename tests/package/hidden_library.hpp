#pragma once

#include <takt/takt.hpp>

struct Purse {
    std::int64_t coins;
    std::vector<std::string> notes;
};
TAKT_DESCRIBE(Purse, coins, notes)

struct Tip {
    std::int64_t coins;
};
TAKT_DESCRIBE(Tip, coins)

/// Adds a grid, turns, an acceptor for `Tip` and an invariant on `Purse`.
[[gnu::visibility("default")]] void add_rules(takt::Schedule& schedule);

/// Spawns ann and bob side by side, with purses, and starts a game with a deadline.
[[gnu::visibility("default")]] void set_up(takt::Simulation& sim);

[[gnu::visibility("default")]] std::int64_t coins_of(const takt::World& world, takt::Entity entity);
