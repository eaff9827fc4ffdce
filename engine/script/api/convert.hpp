#pragma once

// Values between the world and Lua. A record is a table by field, a variant a table with one key,
// an enumeration a string, and what is absent nil. `Decimal` and `Fixed` are Lua's numbers.

#include "script/lua.hpp"

#include <takt/value.hpp>

namespace takt::detail {

/// Pushes a copy. An empty view is nil.
void push_value(Lua lua, ValueView value);
void push_any_value(Lua lua, const TypeInfo& type, const void* value);

inline void push_value(Lua lua, const TypeInfo& type, const void* value) {
    type.kind == Kind::f64   ? lua_pushnumber(lua, load<double>(value))
    : type.kind == Kind::i64 ? lua_pushinteger(lua, load<std::int64_t>(value))
                             : push_any_value(lua, type, value);
}

/// Throws `Error` with the field that is wrong. A field that is left out gets its default. An exact
/// number that the script has not changed keeps all its digits.
void read_value(Lua lua, int at, const TypeInfo& type, void* value);
Value read_value(Lua lua, int at, const Type& type);

/// Reads the text of a float, and rounds it to the places of a `Decimal`.
void store_nearest(ValueRef into, std::string text);

/// A boolean, number, string or entity, whose type is taken from it. Nil is empty.
Value read_plain_value(Lua lua, int at);

}  // namespace takt::detail
