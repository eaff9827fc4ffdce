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

/// For WebAssembly, which has one thread, and 32 bits in a pointer.
std::uint32_t narrowed_entity(Entity entity);
Entity widened_entity(std::uint32_t bits);

inline constexpr bool has_wide_pointers = sizeof(void*) == sizeof(Entity);

/// An entity is a light userdata, so it needs no allocation and can be a key. Null becomes nil.
inline void push_entity(Lua lua, Entity entity) {
    const auto bits =
        static_cast<std::uintptr_t>(has_wide_pointers ? std::bit_cast<std::uint64_t>(entity)
                                    : entity          ? narrowed_entity(entity)
                                                      : 0);
    entity ? lua_pushlightuserdata(lua, std::bit_cast<void*>(bits)) : lua_pushnil(lua);
}

inline Entity check_entity(Lua lua, int at) {
    const int type = lua_type(lua, at);
    if (type != LUA_TLIGHTUSERDATA && type > LUA_TNIL) {
        throw Error{std::string{"expected an entity, but got a "} + luaL_typename(lua, at)};
    }
    if (type != LUA_TLIGHTUSERDATA) {
        return {};
    }
    const std::uint64_t bits = std::bit_cast<std::uintptr_t>(lua_touserdata(lua, at));
    return has_wide_pointers ? std::bit_cast<Entity>(bits)
                             : widened_entity(static_cast<std::uint32_t>(bits));
}

}  // namespace takt::frontend
