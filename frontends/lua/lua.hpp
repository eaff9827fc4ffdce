#pragma once

// Small functions on Lua's stack. C++ code called from Lua throws `Error`, and `bound` turns that
// into a Lua error with the script's file and line.

#include <takt/entity.hpp>
#include <takt/error.hpp>

#include <lua.hpp>

#include <bit>
#include <cstring>
#include <initializer_list>
#include <string_view>
#include <utility>

namespace takt::frontend {

using Lua = lua_State*;

/// Turns the current exception into a Lua error. An exception other than `Error` is rethrown once
/// the script has exited, and no `pcall` can catch it. Defined in vm.cpp.
[[noreturn]] void raise_in_script(Lua lua);

template <int (*Body)(Lua)>
int bound(Lua lua) {
    try {
        return Body(lua);
    } catch (void*) {  // NOLINT(misc-throw-by-value-catch-by-reference): Lua's own errors
        throw;
    } catch (...) {
        raise_in_script(lua);
    }
}

/// Adds functions to the table on top of the stack.
inline void set_functions(Lua lua, std::initializer_list<luaL_Reg> functions) {
    for (const auto& [name, body] : functions) {
        lua_pushcfunction(lua, body);
        lua_setfield(lua, -2, name);
    }
}

inline void push_text(Lua lua, std::string_view text) {
    lua_pushlstring(lua, text.data(), text.size());
}

inline std::string_view check_text(Lua lua, int at) {
    if (lua_type(lua, at) != LUA_TSTRING) [[unlikely]] {
        luaL_typeerror(lua, at, "string");
    }
    std::size_t size = 0;
    const char* text = lua_tolstring(lua, at, &size);
    return {text, size};
}

/// The first byte of each userdata that a script can reach.
enum class ObjectTag : std::uint8_t { context, set, decimal };

/// Returns the userdata at `at` if it has this tag, or else null.
inline void* test_object(Lua lua, int at, ObjectTag tag) {
    void* const object = lua_type(lua, at) == LUA_TUSERDATA ? lua_touserdata(lua, at) : nullptr;
    return object != nullptr && *static_cast<const ObjectTag*>(object) == tag ? object : nullptr;
}

/// An entity is a light userdata, so it needs no allocation and can be a key. Null becomes nil.
inline void push_entity(Lua lua, Entity entity) {
    entity ? lua_pushlightuserdata(lua, std::bit_cast<void*>(entity)) : lua_pushnil(lua);
}

inline Entity check_entity(Lua lua, int at) {
    const int type = lua_type(lua, at);
    if (type != LUA_TLIGHTUSERDATA && type > LUA_TNIL) {
        throw Error{std::string{"expected an entity, but got a "} + luaL_typename(lua, at)};
    }
    return type == LUA_TLIGHTUSERDATA ? std::bit_cast<Entity>(lua_touserdata(lua, at)) : Entity{};
}

}  // namespace takt::frontend
