#pragma once

// A scenario's rows and steps as the engine takes them.

#include "reference/scenario.hpp"

#include <takt/takt.hpp>

namespace reference::engine {

template <Sort S>
struct Pair {
    std::int8_t x, y;
};
using Plain = Pair<Sort::plain>;
using Paired = Pair<Sort::paired>;
using Owned = Pair<Sort::owned>;
using Merged = Pair<Sort::merged>;
using Pool = Pair<Sort::pool>;
using Page = Pair<Sort::book>;
TAKT_DESCRIBE(Plain, x, y)
TAKT_DESCRIBE(Paired, x, y)
TAKT_DESCRIBE(Owned, x, y)
TAKT_DESCRIBE(Merged, x, y)
TAKT_DESCRIBE(Pool, x, y)
TAKT_DESCRIBE(Page, x, y)

/// On the heap, so that rows with destructors are tested too.
struct Link {
    std::vector<Entity> to;
};
TAKT_DESCRIBE(Link, to)

struct Book : takt::Table<Book, int, Page> {};
TAKT_DESCRIBE(Book)

struct Move {
    Entity from;
    Entity to;
    int amount;
};
TAKT_DESCRIBE(Move, from, to, amount)

struct Echo {
    Entity target;
    int hops;
};
TAKT_DESCRIBE(Echo, target, hops)

/// Writes a script into a set.
void write(takt::UpdateSet& set, const Script& script);

}  // namespace reference::engine
