#include "lua/sandbox/sandbox.hpp"
#include "lua/values/lazy_table.hpp"
#include "lua/vm.hpp"

#include <cmath>
#include <cstdio>

namespace takt::frontend {
namespace {

int repeatable_tostring(Lua lua) {
    luaL_checkany(lua, 1);
    push_repeatable_text(lua, 1);
    return 1;
}

int print_line(Lua lua) {
    std::string line;
    for (int i = 1, count = lua_gettop(lua); i <= count; ++i) {
        line.append(i == 1 ? "" : "\t").append(push_repeatable_text(lua, i));
        lua_pop(lua, 1);
    }
    if (!vm_of(lua).is_repeating_load()) {
        line += '\n';
        static_cast<void>(std::fwrite(line.data(), 1, line.size(), stderr));
    }
    return 0;
}

// The table gets a private copy of the metatable, or a `__mode` added later would affect the GC.
int set_private_metatable(Lua lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    luaL_argexpected(lua, lua_isnil(lua, 2) || lua_istable(lua, 2), 2, "nil or table");
    lua_settop(lua, 2);
    make_plain(lua, 1);
    if (is_read_only(lua, 1) ||
        (luaL_getmetafield(lua, 1, "__metatable") != LUA_TNIL && !lua_istable(lua, -1))) {
        throw Error{"this table's metatable cannot be changed"};
    }
    lua_settop(lua, 2);
    if (lua_istable(lua, 2)) {
        push_contents(lua, 2);
        for (const char* name :
             {"__gc", "__mode", "__pow", vm_of(lua).has_exact_decimals ? "__bor" : "__pow"}) {
            lua_pushstring(lua, name);
            if (lua_rawget(lua, 3) != LUA_TNIL) {
                throw Error{std::string{name} + " cannot be used in a model"};
            }
        }
        lua_newtable(lua);
        lua_pushvalue(lua, 2);
        lua_setfield(lua, -2, "__metatable");
        for (const char* name : metamethods) {
            lua_pushstring(lua, name);
            lua_rawget(lua, 3) == LUA_TNIL ? lua_pop(lua, 1) : lua_setfield(lua, -2, name);
        }
    }
    lua_setmetatable(lua, 1);
    lua_settop(lua, 1);
    return 1;
}

int raw_on_contents(Lua lua) {
    if (lua_istable(lua, 1)) {
        push_contents(lua, 1);
        lua_replace(lua, 1);
    }
    return call_original(lua);
}

// To a script, a lazy table has raw entries and no metatable.
int raw_entry(Lua lua) {
    luaL_checkany(lua, 2);
    lua_settop(lua, 2);
    return is_lazy_table(lua, 1) ? (lua_gettable(lua, 1), 1) : raw_on_contents(lua);
}

int raw_length(Lua lua) {
    return is_lazy_table(lua, 1) ? (lua_len(lua, 1), 1) : raw_on_contents(lua);
}

int visible_metatable(Lua lua) {
    luaL_checkany(lua, 1);
    return is_lazy_table(lua, 1) || vm_of(lua).spare_tables.is_reusable(lua, 1)
               ? (lua_pushnil(lua), 1)
               : call_original(lua);
}

/// Does a protected call, leaving its status and results on the stack. Limit errors are not caught.
bool call_protected(Lua lua, int function) {
    luaL_checkany(lua, function);
    const int status = lua_pcall(lua, lua_gettop(lua) - function, LUA_MULTRET, 0);
    vm_of(lua).check_limits_after(status);
    luaL_checkstack(lua, 3, nullptr);  // The results may have filled the stack.
    lua_pushboolean(lua, status == LUA_OK ? 1 : 0);
    lua_insert(lua, function);
    return status == LUA_OK;
}

int limited_pcall(Lua lua) {
    call_protected(lua, 1);
    return lua_gettop(lua);
}

int limited_xpcall(Lua lua) {
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_pushvalue(lua, 2);
    lua_remove(lua, 2);
    lua_insert(lua, 1);
    if (!call_protected(lua, 2)) {
        lua_pushvalue(lua, 1);
        lua_insert(lua, 3);
        lua_call(lua, 1, 1);
    }
    return lua_gettop(lua) - 1;
}

int entity_text(Lua lua) {
    push_text(lua, to_string(check_entity(lua, 1)));
    return 1;
}

template <class Compare>
int compare_entities(Lua lua) {
    const Entity first = check_entity(lua, 1);
    lua_pushboolean(lua, Compare{}(first, check_entity(lua, 2)) ? 1 : 0);
    return 1;
}

int refuse_entity_field(Lua /*lua*/) {
    throw Error{"an entity has no fields: read a row with ctx:get(entity, \"Type\")"};
}

void describe_entities(Lua lua) {
    lua_pushlightuserdata(lua, nullptr);
    lua_newtable(lua);
    set_functions(lua, {{"__tostring", bound<entity_text>},
                        {"__lt", bound<compare_entities<std::less<>>>},
                        {"__le", bound<compare_entities<std::less_equal<>>>},
                        {"__index", bound<refuse_entity_field>}});
    lua_pushboolean(lua, 0);
    lua_setfield(lua, -2, "__metatable");
    lua_setmetatable(lua, -2);
    lua_pop(lua, 1);
}

}  // namespace

std::string_view push_repeatable_text(Lua lua, int at) {
    at = lua_absindex(lua, at);
    const int type = lua_type(lua, at);
    if (type == LUA_TNUMBER && std::isnan(lua_tonumber(lua, at))) {
        lua_pushliteral(lua, "nan");
    } else if (type <= LUA_TSTRING) {
        luaL_tolstring(lua, at, nullptr);
    } else if (luaL_callmeta(lua, at, "__tostring") == 0) {
        lua_pushstring(lua, lua_typename(lua, type));
    }
    return check_text(lua, -1);
}

std::string words_for_value(Lua lua, int at) {
    return lua_type(lua, at) == LUA_TNUMBER ? std::string{push_repeatable_text(lua, at)}
           : lua_isnoneornil(lua, at)       ? "nil"
           : lua_islightuserdata(lua, at)   ? "an entity"
           : test_object(lua, at, ObjectTag::decimal) != nullptr
               ? "a decimal"
               : std::string{"a "} + luaL_typename(lua, at);
}

void open_sandbox(Lua lua) {
    const auto open = [&](const char* name, lua_CFunction library, void (*mend)(Lua)) {
        luaL_requiref(lua, name, library, 1);
        mend(lua);
        lua_pop(lua, 1);
    };
    open(LUA_TABLIBNAME, luaopen_table, patch_table_library);
    open(LUA_STRLIBNAME, luaopen_string, patch_string_library);
    open(LUA_MATHLIBNAME, luaopen_math, patch_math_library);
    open(LUA_UTF8LIBNAME, luaopen_utf8, [](Lua) {});
    open(LUA_GNAME, luaopen_base, [](Lua globals) {
        for (const char* name :
             {"collectgarbage", "dofile", "load", "loadfile", "rawset", "warn"}) {
            lua_pushnil(globals);
            lua_setfield(globals, -2, name);
        }
        set_functions(globals, {{"pairs", bound<sorted_pairs>},
                                {"next", bound<sorted_next>},
                                {"tostring", bound<repeatable_tostring>},
                                {"print", bound<print_line>},
                                {"setmetatable", bound<set_private_metatable>},
                                {"pcall", bound<limited_pcall>},
                                {"xpcall", bound<limited_xpcall>}});
        wrap(globals, "rawget", bound<raw_entry>);
        wrap(globals, "rawlen", bound<raw_length>);
        wrap(globals, "getmetatable", bound<visible_metatable>);
    });
    describe_entities(lua);
}

}  // namespace takt::frontend
