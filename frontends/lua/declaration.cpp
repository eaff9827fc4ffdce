#include "lua/declaration.hpp"

#include "lua/values/convert.hpp"
#include "lua/values/exact_decimal.hpp"
#include "lua/vm.hpp"

#include <climits>

namespace takt::frontend {
namespace {

using UntypedForm = UntypedValue::Form;

UntypedValue untyped_value_at(Lua lua, int at, int depth);

UntypedValue untyped_table_at(Lua lua, int at, int depth) {
    if (depth == 8) {
        throw Error{"the tables in a declaration are nested too deeply"};
    }
    luaL_checkstack(lua, 8, nullptr);
    UntypedValue table{UntypedForm::list};
    const lua_Integer count = push_sorted_keys(lua, at);
    for (lua_Integer i = 1; i <= count; ++i) {
        if (lua_rawgeti(lua, -1, i) == LUA_TSTRING && table.keys.size() == table.items.size()) {
            table.form = UntypedForm::object;
            table.keys.emplace_back(check_text(lua, -1));
        } else if (i == 1 || lua_type(lua, -1) == LUA_TSTRING || !table.keys.empty()) {
            list_length(lua, at);
        }
        lua_rawget(lua, at);
        table.items.push_back(untyped_value_at(lua, lua_gettop(lua), depth + 1));
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
    return table;
}

UntypedValue untyped_value_at(Lua lua, int at, int depth) {
    switch (lua_type(lua, at)) {
        case LUA_TNIL:
            return {};
        case LUA_TBOOLEAN:
            return {UntypedForm::boolean, lua_toboolean(lua, at) != 0 ? "true" : "false"};
        case LUA_TNUMBER:
            return {.form = UntypedForm::number,
                    .text = to_string(read_plain_value(lua, at)),
                    .is_integer = lua_isinteger(lua, at) != 0};
        case LUA_TSTRING:
            return {UntypedForm::string, std::string{check_text(lua, at)}};
        case LUA_TFUNCTION: {
            lua_Debug about{};
            lua_pushvalue(lua, at);
            lua_getinfo(lua, ">u", &about);
            lua_pushvalue(lua, at);
            return {.form = UntypedForm::function,
                    .function = vm_of(lua).keep_function(),
                    .parameters = about.isvararg != 0 ? INT_MAX : about.nparams};
        }
        default:
            if (const std::optional<ExactDecimal> amount = test_exact_decimal(lua, at)) {
                return {UntypedForm::cell, to_string(*amount)};
            }
            luaL_checktype(lua, at, LUA_TTABLE);
            return untyped_table_at(lua, at, depth);
    }
}

}  // namespace

UntypedValue read_argument(Lua lua, int at) {
    return untyped_value_at(lua, lua_absindex(lua, at), 0);
}

void allow_options(const UntypedValue& options, const std::vector<std::string>& known) {
    if (options && options.as_table().keys.size() != options.items.size()) {
        throw Error{"expected options by name, such as { " + known[0] + " = ... }"};
    }
    options.allow_only(known, "option");
}

}  // namespace takt::frontend
