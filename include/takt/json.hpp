#pragma once

#include <takt/value.hpp>
#include <takt/world.hpp>

#include <iosfwd>
#include <string>

namespace takt {

/// Returns a value as one line of JSON. Numbers are exact. A record becomes an object, a variant an
/// object with one key, a map a list of `[key, value]`, and an entity a string such as "#3".
///
///     takt::to_json(takt::ValueView::of(Purse{10}));  // {"coins":10}
std::string to_json(ValueView value);

/// Writes a world's tick, resources, entities and tables, one row per line, in a fixed order.
void write_json(std::ostream& out, const World& world);

}  // namespace takt
