#include "lua/sandbox/sandbox.hpp"
#include "lua/vm.hpp"

#include <cmath>

namespace takt::frontend {
namespace {

std::string_view check_text_or_number(Lua lua, int at) {
    std::size_t size = 0;
    const char* text = luaL_checklstring(lua, at, &size);
    return {text, size};
}

double repeated(Lua lua) {
    return luaL_checknumber(lua, 2);
}

std::size_t end_of_class(std::string_view pattern, std::size_t at) {
    at += pattern.substr(at).starts_with("[^") ? 2U : 1U;
    do {
        at += at < pattern.size() && pattern[at] == '%' ? 2U : 1U;
    } while (at < pattern.size() && pattern[at] != ']');
    return at;
}

/// A pattern match cannot be interrupted, so it is charged in advance for worst-case backtracking.
double backtracking(Lua lua) {
    std::size_t length = 0;
    luaL_checklstring(lua, 1, &length);
    const std::string_view pattern = check_text_or_number(lua, 2);
    double repeats = pattern.starts_with('^') ? 0 : 1;
    double ways = repeats == 0 ? 1 : static_cast<double>(length + 1);
    for (std::size_t i = 0; i < pattern.size(); ++i) {
        if (pattern[i] == '%') {
            ++i;
        } else if (pattern[i] == '[') {
            i = end_of_class(pattern, i);
        } else if (pattern[i] == '?') {
            ways *= 2;
        } else if (pattern[i] == '*' || pattern[i] == '+' || pattern[i] == '-') {
            repeats += 1;
            ways *= (static_cast<double>(length) + repeats) / repeats;
        }
    }
    return ways;
}

double searched(Lua lua) {
    return lua_toboolean(lua, 4) != 0 ? static_cast<double>(lua_rawlen(lua, 1)) : backtracking(lua);
}

int repeatable_format(Lua lua) {
    const std::string_view format = check_text_or_number(lua, 1);
    for (std::size_t i = format.find('%'); i != std::string_view::npos;
         i = format.find('%', i + 1)) {
        if (i = format.find_first_not_of("-+ #0123456789.", i + 1); i == std::string_view::npos) {
            break;
        }
        if (format[i] == 'p') {
            throw Error{"%p would show an address, which differs between runs"};
        }
    }
    for (int i = 2; i <= lua_gettop(lua); ++i) {
        const int type = lua_type(lua, i);
        if (type == LUA_TNUMBER && std::isnan(lua_tonumber(lua, i))) {
            // The sign of a NaN depends on the processor.
            lua_pushnumber(lua, std::fabs(lua_tonumber(lua, i)));
            lua_replace(lua, i);
        } else if (type == LUA_TLIGHTUSERDATA || type > LUA_TSTRING) {
            push_repeatable_text(lua, i);
            lua_replace(lua, i);
        }
    }
    return call_original(lua);
}

}  // namespace

void patch_string_library(Lua lua) {
    // The sizes and byte order of `pack` depend on the machine.
    for (const char* name : {"dump", "pack", "unpack", "packsize"}) {
        lua_pushnil(lua);
        lua_setfield(lua, -2, name);
    }
    meter<repeated>(lua, "rep");
    meter<searched>(lua, "find");
    for (const char* name : {"match", "gmatch", "gsub"}) {
        meter<backtracking>(lua, name);
    }
    wrap(lua, "format", bound<repeatable_format>);
    lua_pushliteral(lua, "");
    lua_getmetatable(lua, -1);
    lua_pushboolean(lua, 0);
    lua_setfield(lua, -2, "__metatable");
    lua_pushnil(lua);
    lua_setfield(lua, -2, "__pow");
    lua_pop(lua, 2);
}

}  // namespace takt::frontend
