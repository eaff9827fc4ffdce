#pragma once

// Small steps on Lua's stack. Code that runs under Lua throws `Error`, and `bound` hands that to
// the script with its file and line.

#include <takt/detail/type_info.hpp>
#include <takt/entity.hpp>
#include <takt/error.hpp>

#include <lua.hpp>

#include <bit>
#include <initializer_list>
#include <utility>

namespace takt::detail {

using Lua = lua_State*;

/// Turns the exception in flight into a Lua error. One that is no `Error` goes on once the script
/// has been left, and no `pcall` can stop it. Defined in vm.cpp.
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

/// Puts functions in the table on top.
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
    luaL_checktype(lua, at, LUA_TSTRING);
    std::size_t size = 0;
    const char* text = lua_tolstring(lua, at, &size);
    return {text, size};
}

/// An entity is a light userdata, so it costs no memory and can be a key. The null handle is nil.
inline void push_entity(Lua lua, Entity entity) {
    entity ? lua_pushlightuserdata(lua, reinterpret_cast<void*>(bits_of(entity)))
           : lua_pushnil(lua);
}

inline Entity check_entity(Lua lua, int at) {
    if (lua_isnoneornil(lua, at)) {
        return {};
    }
    if (!lua_islightuserdata(lua, at)) {
        throw Error{std::string{"expected an entity, but got a "} + luaL_typename(lua, at)};
    }
    return std::bit_cast<Entity>(lua_touserdata(lua, at));
}

}  // namespace takt::detail
