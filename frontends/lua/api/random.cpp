// The methods that draw random numbers from the call's stream, which `math.random` also uses.

#include "lua/api/api.hpp"

namespace takt::frontend {
namespace {

int draw_uniform(Lua lua) {
    Rng& rng = check_frame(lua).rng();
    const double low = luaL_optnumber(lua, 2, 0);
    lua_pushnumber(lua, rng.uniform(low, luaL_optnumber(lua, 3, 1)));
    return 1;
}

int draw_integer(Lua lua) {
    Rng& rng = check_frame(lua).rng();
    const lua_Integer low = luaL_checkinteger(lua, 2);
    lua_pushinteger(lua, rng.uniform(low, luaL_checkinteger(lua, 3)));
    return 1;
}

int draw_entity(Lua lua) {
    const Frame& frame = check_frame(lua);
    const Type& component = check_type(lua, 2);
    push_entity(lua, frame.world().random_entity(component, frame.rng(), check_entity(lua, 3)));
    return 1;
}

int draw_chance(Lua lua) {
    lua_pushboolean(lua, check_frame(lua).rng().chance(luaL_checknumber(lua, 2)) ? 1 : 0);
    return 1;
}

int draw_normal(Lua lua) {
    Rng& rng = check_frame(lua).rng();
    const double mean = luaL_optnumber(lua, 2, 0);
    lua_pushnumber(lua, rng.normal(mean, luaL_optnumber(lua, 3, 1)));
    return 1;
}

int draw_exponential(Lua lua) {
    lua_pushnumber(lua, check_frame(lua).rng().exponential(luaL_optnumber(lua, 2, 1)));
    return 1;
}

int draw_weighted(Lua lua) {
    Rng& rng = check_frame(lua).rng();
    const Value weights = read_value(lua, 2, type_of<std::vector<double>>());
    lua_pushinteger(lua,
                    static_cast<lua_Integer>(rng.weighted(weights.as<std::vector<double>>())) + 1);
    return 1;
}

int shuffle_list(Lua lua) {
    Rng& rng = check_frame(lua).rng();
    luaL_checktype(lua, 2, LUA_TTABLE);
    push_contents(lua, 2);
    for (lua_Integer last = list_length(lua, -1); last > 1; --last) {
        const lua_Integer other = rng.uniform(1, last);
        lua_geti(lua, 2, last);
        lua_geti(lua, 2, other);
        lua_seti(lua, 2, last);
        lua_seti(lua, 2, other);
    }
    lua_settop(lua, 2);
    return 1;
}

}  // namespace

void add_random_methods(Lua lua) {
    set_functions(lua, {{"uniform", bound<draw_uniform>},
                        {"integer", bound<draw_integer>},
                        {"random_entity", bound<draw_entity>},
                        {"chance", bound<draw_chance>},
                        {"normal", bound<draw_normal>},
                        {"exponential", bound<draw_exponential>},
                        {"weighted", bound<draw_weighted>},
                        {"shuffle", bound<shuffle_list>}});
}

}  // namespace takt::frontend
