// The C library's elementary functions differ between machines, so scripts use `takt::math`.

#include "lua/sandbox/sandbox.hpp"
#include "lua/vm.hpp"

#include <takt/math.hpp>

#include <cmath>

namespace takt::frontend {
namespace {

template <double (*Function)(double)>
int unary(Lua lua) {
    lua_pushnumber(lua, Function(luaL_checknumber(lua, 1)));
    return 1;
}

double tangent(double x) {
    return math::sin(x) / math::cos(x);
}

double arcsine(double x) {
    return math::atan2(x, std::sqrt((1 - x) * (1 + x)));
}

double arccosine(double x) {
    return math::atan2(std::sqrt((1 - x) * (1 + x)), x);
}

int arctangent(Lua lua) {
    const double y = luaL_checknumber(lua, 1);
    lua_pushnumber(lua, math::atan2(y, luaL_optnumber(lua, 2, 1)));
    return 1;
}

int logarithm(Lua lua) {
    const double x = luaL_checknumber(lua, 1);
    double result = math::log(x);
    if (!lua_isnoneornil(lua, 2)) {
        const double base = luaL_checknumber(lua, 2);
        result /= math::log(base);
        result = math::pow(base, std::round(result)) == x ? std::round(result) : result;
    }
    lua_pushnumber(lua, result);
    return 1;
}

/// The `__pow` metamethod. `a ^ b` was rewritten as `a ^ (true ^ b)`, so the inner call saves `b`,
/// and the outer call, which follows at once, computes the power.
int power(Lua lua) {
    double& exponent = vm_of(lua).exponent;
    const bool inner = lua_isboolean(lua, 1) && lua_toboolean(lua, 1) != 0;
    int is_number = 0;
    const double number = lua_tonumberx(lua, inner ? 2 : 1, &is_number);
    if (is_number == 0) {
        throw Error{std::string{"^ needs numbers, but got a "} + luaL_typename(lua, inner ? 2 : 1)};
    }
    exponent = inner ? number : exponent;
    inner ? lua_pushboolean(lua, 0) : lua_pushnumber(lua, math::pow(number, exponent));
    return 1;
}

int random_number(Lua lua) {
    Rng& rng = vm_of(lua).frame.rng();
    const int count = lua_gettop(lua);
    if (count == 0) {
        lua_pushnumber(lua, rng.uniform());
        return 1;
    }

    if (count == 1 && luaL_checkinteger(lua, 1) == 0) {
        lua_pushinteger(lua, static_cast<lua_Integer>(rng.next()));
        return 1;
    }
    const lua_Integer low = count == 1 ? 1 : luaL_checkinteger(lua, 1);
    lua_pushinteger(lua, rng.uniform(low, luaL_checkinteger(lua, count == 1 ? 1 : 2)));
    return 1;
}

int refuse_seed(Lua /*lua*/) {
    throw Error{"the seed is the simulation's: give --seed"};
}

}  // namespace

void patch_math_library(Lua lua) {
    // Remove the functions that a build with Lua 5.3 compatibility adds.
    for (const char* name : {"pow", "cosh", "sinh", "tanh", "log10", "frexp", "ldexp", "atan2"}) {
        lua_pushnil(lua);
        lua_setfield(lua, -2, name);
    }
    set_functions(lua, {{"sin", unary<math::sin>},
                        {"cos", unary<math::cos>},
                        {"tan", unary<tangent>},
                        {"asin", unary<arcsine>},
                        {"acos", unary<arccosine>},
                        {"atan", arctangent},
                        {"exp", unary<math::exp>},
                        {"log", logarithm},
                        {"random", bound<random_number>},
                        {"randomseed", bound<refuse_seed>}});
    lua_pushboolean(lua, 0);
    lua_newtable(lua);
    set_functions(lua, {{"__pow", bound<power>}});
    lua_pushboolean(lua, 0);
    lua_setfield(lua, -2, "__metatable");
    lua_setmetatable(lua, -2);
    lua_pop(lua, 1);
}

}  // namespace takt::frontend
