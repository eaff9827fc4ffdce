#pragma once

// Converts values to and from Lua. A record is a table keyed by field name, a variant is a table
// with one key, an enumeration is a string, and an absent value is nil.

#include "lua/lua.hpp"

#include <takt/value.hpp>

namespace takt::frontend {

/// How long the memory of a value stays valid. A lazy table reads from that memory, or copies it.
struct Lifetime {
    enum class Until : std::uint8_t {
        pushed,     ///< The value is a temporary.
        call_ends,  ///< Nothing can change the value during the call.
        written,    ///< The value is in a row of the type `stored`, which the call may write.
        collected,  ///< The userdata at the stack index `owner` keeps the value alive.
    };

    Until until = Until::pushed;
    const Type* stored = nullptr;
    int owner = 0;
};

inline constexpr Lifetime for_the_call{Lifetime::Until::call_ends};

/// The out-of-line slow path of `push_value`.
void push_any_value(Lua lua, ValueView value, const Lifetime& lifetime);

/// Pushes what behaves as a copy of `value`. An empty view becomes nil.
inline void push_value(Lua lua, ValueView value, const Lifetime& lifetime = {}) {
    if (value && value.kind() == Kind::f64) {
        lua_pushnumber(lua, *static_cast<const double*>(value.data()));
    } else if (value && value.kind() == Kind::i64) {
        lua_pushinteger(lua, *static_cast<const std::int64_t*>(value.data()));
    } else {
        value ? push_any_value(lua, value, lifetime) : lua_pushnil(lua);
    }
}

/// Returns the lifetime of a row of the type `stored`, in the world that the current call reads.
/// `stored` must outlive the call.
Lifetime lifetime_of_row(Lua lua, const Type& stored);

inline void push_row(Lua lua, ValueView row, const Type& stored) {
    push_value(lua, row, lifetime_of_row(lua, stored));
}

/// Pushes the key, or the value, that a composite's child has in a Lua table.
void push_child_key(Lua lua, ValueView whole, std::size_t position);
void push_child(Lua lua, ValueView whole, std::size_t position, const Lifetime& lifetime);

/// Returns whether a field or element must stay out of Lua until the script reads it: an amount
/// whose float must be recorded, or a long string.
bool is_read_on_demand(Lua lua, ValueView child, const Lifetime& lifetime);

/// Reads the Lua value at `at`. Throws `Error` naming any bad field. An omitted field gets its
/// default.
void read_value(Lua lua, int at, ValueRef value);
Value read_value(Lua lua, int at, const Type& type);

/// Reads what the script's function with this number returned. An error names the function's line.
void read_result(Lua lua, int function, const char* if_missing, ValueRef result);

/// Reads a boolean, number, string or entity, inferring its type. Nil yields an empty value.
Value read_plain_value(Lua lua, int at);

}  // namespace takt::frontend
