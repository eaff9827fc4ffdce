#pragma once

// Converts values to and from Lua. A record is a table keyed by field name, a variant is a table
// with one key, an enumeration is a string, and an absent value is nil. `Decimal` and `Fixed` are
// Lua numbers.

#include "lua/lua.hpp"

#include <takt/value.hpp>

namespace takt::frontend {

/// The out-of-line slow path of `push_value`.
void push_any_value(Lua lua, ValueView value);

/// Pushes a copy of `value`. An empty view becomes nil.
inline void push_value(Lua lua, ValueView value) {
    if (value && value.kind() == Kind::f64) {
        lua_pushnumber(lua, *static_cast<const double*>(value.data()));
    } else if (value && value.kind() == Kind::i64) {
        lua_pushinteger(lua, *static_cast<const std::int64_t*>(value.data()));
    } else {
        value ? push_any_value(lua, value) : lua_pushnil(lua);
    }
}

/// Reads the Lua value at `at`. Throws `Error` naming any bad field. An omitted field gets its
/// default. A `Decimal` or `Fixed` that the script has not changed keeps all its digits.
void read_value(Lua lua, int at, ValueRef value);
Value read_value(Lua lua, int at, const Type& type);

/// Parses the text of a float into `into`. For a `Decimal`, rounds it to that type's places.
void store_nearest(ValueRef into, std::string text);

/// Reads a boolean, number, string or entity, inferring its type. Nil yields an empty value.
Value read_plain_value(Lua lua, int at);

}  // namespace takt::frontend
