#include "script/literal.hpp"

#include "script/vm.hpp"
#include "text/words.hpp"

#include <algorithm>
#include <climits>

namespace takt::detail {
namespace {

using LiteralForm = Literal::Form;

Literal literal_at(Lua lua, int at, int depth);

Literal table_literal(Lua lua, int at, int depth) {
    if (depth == 8) {
        throw Error{"the tables in a declaration are nested too deeply"};
    }
    luaL_checkstack(lua, 8, nullptr);
    Literal table{LiteralForm::table};
    const lua_Integer count = push_sorted_keys(lua, at);
    for (lua_Integer i = 1; i <= count; ++i) {
        if (lua_rawgeti(lua, -1, i) == LUA_TSTRING && table.keys.size() == table.items.size()) {
            table.keys.emplace_back(check_text(lua, -1));
        } else if (i == 1 || lua_type(lua, -1) == LUA_TSTRING || !table.keys.empty()) {
            list_length(lua, at);
        }
        lua_rawget(lua, at);
        table.items.push_back(literal_at(lua, lua_gettop(lua), depth + 1));
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
    return table;
}

Literal literal_at(Lua lua, int at, int depth) {
    switch (lua_type(lua, at)) {
        case LUA_TNIL:
            return {};
        case LUA_TBOOLEAN:
            return {LiteralForm::boolean, lua_toboolean(lua, at) != 0 ? "true" : "false"};
        case LUA_TNUMBER:
            return lua_isinteger(lua, at) != 0
                       ? Literal{LiteralForm::integer, std::to_string(lua_tointeger(lua, at))}
                       : Literal{LiteralForm::number,
                                 to_string(ValueView::of(lua_tonumber(lua, at)))};
        case LUA_TSTRING:
            return {LiteralForm::text, std::string{check_text(lua, at)}};
        case LUA_TFUNCTION: {
            lua_Debug about{};
            lua_pushvalue(lua, at);
            lua_getinfo(lua, ">u", &about);
            lua_pushvalue(lua, at);
            return {LiteralForm::function,
                    {},
                    vm_of(lua).keep_function(),
                    about.isvararg != 0 ? INT_MAX : about.nparams};
        }
        default:
            luaL_checktype(lua, at, LUA_TTABLE);
            return table_literal(lua, at, depth);
    }
}

const char* name_of_form(LiteralForm form) {
    return std::array{"nothing",  "true or false", "a whole number", "a number",
                      "a string", "a table",       "a function"}[static_cast<std::size_t>(form)];
}

}  // namespace

Literal Literal::read(Lua lua, int at) {
    return literal_at(lua, lua_absindex(lua, at), 0);
}

const Literal& Literal::operator[](std::size_t position) const {
    static const Literal nil;
    return position < items.size() ? items[position] : nil;
}

const Literal& Literal::operator[](std::string_view key) const {
    const auto found = std::ranges::find(keys, key);
    return (*this)[found == keys.end() ? SIZE_MAX : static_cast<std::size_t>(found - keys.begin())];
}

const Literal& Literal::as(Form wanted) const {
    if (form != wanted) {
        throw Error{std::string{"expected "} + name_of_form(wanted) + ", but got " +
                    name_of_form(form)};
    }
    return *this;
}

std::vector<std::string> Literal::as_texts() const {
    if (form == Form::text) {
        return {text};
    }
    if (*this && !as(Form::table).keys.empty()) {
        throw Error{"expected a list, but got a table with the key " + in_quotes(keys[0])};
    }
    std::vector<std::string> texts;
    std::ranges::transform(items, std::back_inserter(texts), &Literal::as_text);
    return texts;
}

void Literal::allow_only(const std::vector<std::string>& known) const {
    if (*this && as(Form::table).keys.size() != items.size()) {
        throw Error{"expected options by name, such as { " + known[0] + " = ... }"};
    }
    for (const std::string& key : keys) {
        if (std::ranges::count(known, key) == 0) {
            throw Error{"there is no option " + in_quotes(key) + ": " + nearest_of(key, known)};
        }
    }
}

}  // namespace takt::detail
