#pragma once

// A `Decimal` or a `Fixed` as a Lua float. A float holds 15 digits, so each longer amount that a
// call reads is recorded. If the script passes that float back, it stands for the recorded amount.

#include "lua/lua.hpp"

#include <takt/value.hpp>

#include <map>
#include <optional>

namespace takt::frontend {

/// The units of the value that a Lua number stands for, and of another if two share that number.
struct NumberRead {
    Int128 units = 0;
    std::optional<Int128> rival{};
};

/// Keyed by the value's kind, its places, and the bits of the Lua number.
using NumbersRead = std::map<std::tuple<Kind, int, std::uint64_t>, NumberRead>;

/// Returns whether an amount has so many digits that a different one could have the same float.
inline bool may_share_its_float(ValueView amount) {
    constexpr Int128 too_many_digits = 1'000'000'000'000'000;
    const Int128 units = amount.units();
    return units >= too_many_digits || units <= -too_many_digits;
}

/// Pushes an amount that the script is reading.
void push_as_float(Lua lua, ValueView amount);

/// Stores the amount that a finite float stands for: one that the call read as this float, or else
/// the nearest. Throws `Error` if the call read two different amounts as this float.
void store_float(Lua lua, double number, ValueRef amount);

/// Stores a whole number in a `Decimal` or a `Fixed`. Returns false if it does not fit.
bool store_whole(lua_Integer whole, ValueRef amount);

/// Parses the text of a float into `into`. For a `Decimal`, rounds it to that type's places.
void store_nearest(ValueRef into, std::string text);

}  // namespace takt::frontend
