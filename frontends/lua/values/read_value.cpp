#include "lua/values/convert.hpp"

#include "lua/script.hpp"
#include "lua/values/exact_decimal.hpp"
#include "lua/values/lazy_table.hpp"
#include "lua/vm.hpp"

#include <cmath>

namespace takt::frontend {
namespace {

[[noreturn]] void mismatch(Lua lua, int at, ValueView value) {
    throw Error{value.type().name() + " cannot hold " + words_for_value(lua, at)};
}

/// Reads a number of any kind from a Lua value that is not a number.
void read_spelt_number(Lua lua, int at, ValueRef value) {
    const bool takes_text =
        value.kind() == Kind::u64 || value.kind() == Kind::fixed || value.kind() == Kind::decimal;
    if (const std::optional<ExactDecimal> amount = test_exact_decimal(lua, at)) {
        store_exact_decimal(*amount, value);
    } else if (takes_text && lua_type(lua, at) == LUA_TSTRING) {
        value.parse(check_text(lua, at));
    } else {
        mismatch(lua, at, value);
    }
}

// A u64 in the top half of its range reaches Lua as a negative number.
void read_integer(Lua lua, int at, ValueRef value) {
    int is_whole = 0;
    const lua_Integer whole = lua_tointegerx(lua, at, &is_whole);
    if (is_whole != 0 && value.set_units(whole)) {
        return;
    }
    const NumbersRead& numbers = vm_of(lua).numbers_read;
    const auto read = numbers.find({value.kind(), 0, static_cast<std::uint64_t>(whole)});
    if (is_whole == 0 || read == numbers.end() || !value.set_units(read->second.units)) {
        mismatch(lua, at, value);
    }
}

void read_number(Lua lua, int at, ValueRef value) {
    const Kind kind = value.kind();
    if (is_integer(kind)) {
        return read_integer(lua, at, value);
    }
    const double number = lua_tonumber(lua, at);
    if (kind == Kind::f64) {
        *static_cast<double*>(value.data()) = number;
    } else if (kind == Kind::f32) {
        if (std::isfinite(number) && std::abs(number) > std::numeric_limits<float>::max()) {
            mismatch(lua, at, value);
        }
        value.as<float>() = static_cast<float>(number);
    } else if (lua_isinteger(lua, at) != 0 ? !store_whole(lua_tointeger(lua, at), value)
                                           : !std::isfinite(number)) {
        mismatch(lua, at, value);
    } else if (lua_isinteger(lua, at) == 0) {
        store_float(lua, number, value);
    }
}

template <class Part, class Read>
void within_part(const Part& part, const Read& read) {
    try {
        read();
    } catch (const Error& error) {
        throw Error{part() + ": " + error.what()};
    }
}

/// `table` holds the raw contents of `given_table`, which may inherit more through its metatable.
void read_record(Lua lua, int given_table, int table, ValueRef value) {
    Value defaults;
    lua_Integer given = 0;
    for (std::size_t i = 0, count = value.size(); i != count; ++i) {
        const std::string& name = value.name_at(i);
        lua_pushstring(lua, name.c_str());
        if (lua_rawget(lua, table) != LUA_TNIL) {
            ++given;
        } else {
            lua_pop(lua, 1);
            lua_getfield(lua, given_table, name.c_str());
        }
        if (!lua_isnil(lua, -1)) {
            within_part([&] { return value.type().name() + '.' + name; },
                        [&] { read_value(lua, -1, value.at(i)); });
        } else {
            defaults = defaults ? std::move(defaults) : Value{value.type()};
            value.at(i).assign(defaults.at(i));
        }
        lua_pop(lua, 1);
    }
    for (lua_pushnil(lua); lua_next(lua, table) != 0; lua_pop(lua, 1)) {
        --given;
    }
    for (lua_Integer i = 1, count = given == 0 ? 0 : push_sorted_keys(lua, table); i <= count;
         ++i) {
        lua_rawgeti(lua, table + 1, i);
        static_cast<void>(value[push_repeatable_text(lua, -1)]);
        lua_pop(lua, 2);
    }
}

/// Pops the value on top of the stack into `element`.
void read_element(Lua lua, ValueRef element) {
    const Kind kind = element.kind();
    if ((kind == Kind::entity ||
         (kind == Kind::optional && element.type().element().kind() != Kind::boolean)) &&
        lua_isboolean(lua, -1) && lua_toboolean(lua, -1) == 0) {
        lua_pop(lua, 1);
        lua_pushnil(lua);
    }
    read_value(lua, -1, element);
    lua_pop(lua, 1);
}

void read_list(Lua lua, int table, ValueRef list) {
    const auto length = static_cast<std::size_t>(list_length(lua, table));
    if (list.kind() == Kind::vector) {
        list.resize(length);
    } else if (length != list.size()) {
        throw Error{list.type().name() + " cannot hold a list of " + std::to_string(length)};
    }
    for (std::size_t i = 0; i != length; ++i) {
        lua_rawgeti(lua, table, static_cast<lua_Integer>(i) + 1);
        within_part([&] { return "item " + std::to_string(i + 1); },
                    [&] { read_element(lua, list.at(i)); });
    }
}

void read_keyed(Lua lua, int table, ValueRef whole) {
    const lua_Integer count = push_sorted_keys(lua, table);
    const bool is_map = whole.kind() == Kind::map;
    if (is_map) {
        whole.resize(0);
    } else if (count != 1) {
        throw Error{whole.type().name() + " is written as a table with one key"};
    }
    for (lua_Integer i = 1; i <= count; ++i) {
        lua_rawgeti(lua, table + 1, i);
        const Value key = read_value(lua, -1, is_map ? whole.type().key() : type_of<std::string>());
        lua_rawget(lua, table);
        read_element(lua, is_map ? whole.emplace(key) : whole.select(key.as<std::string>()));
    }
}

void read_composite(Lua lua, int at, ValueRef value) {
    luaL_checkstack(lua, 8, nullptr);
    if (const ValueView source = source_of(lua, at); !source || source.type() != value.type()) {
        push_contents(lua, at);
    } else if (is_unchanged(lua, at)) {
        vm_of(lua).spend(static_cast<std::int64_t>(count_parts(source) / 4));
        return value.assign(source);
    } else {
        push_lazy_contents(lua, at, Entries::lossless);
    }
    const int table = lua_gettop(lua);
    if (value.kind() == Kind::record) {
        read_record(lua, is_lazy_table(lua, at) ? table : at, table, value);
    } else if (value.kind() == Kind::map || value.kind() == Kind::variant) {
        read_keyed(lua, table, value);
    } else {
        read_list(lua, table, value);
    }
    lua_settop(lua, table - 1);
}

/// A value of any type is written as a variant is, with its type's name as the only key.
void read_any(Lua lua, int at, Value& value) {
    luaL_checkstack(lua, 8, nullptr);
    const int top = lua_gettop(lua);
    if (push_sorted_keys(lua, at) != 1 || lua_rawgeti(lua, top + 1, 1) != LUA_TSTRING) {
        throw Error{"expected a table with one key, as in { Drop = { column = 3 } }"};
    }
    const Type type = vm_of(lua).script().type(std::string{check_text(lua, -1)});
    lua_rawget(lua, at);
    value = read_value(lua, -1, type);
    lua_settop(lua, top);
}

void read_other(Lua lua, int at, ValueRef value) {
    const int given = lua_type(lua, at);
    if (value.kind() == Kind::optional) {
        value.resize(given <= LUA_TNIL ? 0 : 1);
        if (given > LUA_TNIL) {
            read_value(lua, at, value.at(0));
        }

    } else if (value.kind() == Kind::boolean && given == LUA_TBOOLEAN) {
        value.as<bool>() = lua_toboolean(lua, at) != 0;
    } else if (value.kind() == Kind::entity && (given <= LUA_TNIL || given == LUA_TLIGHTUSERDATA)) {
        *static_cast<Entity*>(value.data()) = check_entity(lua, at);
    } else if ((value.kind() == Kind::string || value.kind() == Kind::enumeration) &&
               given == LUA_TSTRING) {
        value.parse(check_text(lua, at));
    } else if (value.kind() == Kind::any && given == LUA_TTABLE) {
        read_any(lua, at, *static_cast<Value*>(value.data()));
    } else if (has_children(value.kind()) && given == LUA_TTABLE) {
        read_composite(lua, at, value);
    } else {
        mismatch(lua, at, value);
    }
}

}  // namespace

void read_value(Lua lua, int at, ValueRef value) {
    if (!is_number(value.kind())) {
        read_other(lua, lua_absindex(lua, at), value);
    } else if (lua_type(lua, at) == LUA_TNUMBER) {
        read_number(lua, at, value);
    } else {
        read_spelt_number(lua, at, value);
    }
}

Value read_value(Lua lua, int at, const Type& type) {
    Value value{type};
    if (type.kind() != Kind::record || !lua_isnone(lua, at)) {
        read_value(lua, at, value.edit());
    }
    return value;
}

void read_result(Lua lua, int function, const char* if_missing, ValueRef result) {
    try {
        if (lua_isnone(lua, 1)) {
            throw Error{if_missing};
        }
        read_value(lua, 1, result);
    } catch (const Error& error) {
        throw Error{vm_of(lua).place_of(function) + error.what()};
    }
}

Value read_plain_value(Lua lua, int at) {
    switch (lua_type(lua, at)) {
        case LUA_TNONE:
        case LUA_TNIL:
            return {};
        case LUA_TBOOLEAN:
            return Value::of(lua_toboolean(lua, at) != 0);
        case LUA_TNUMBER:
            return lua_isinteger(lua, at) != 0 ? Value::of(std::int64_t{lua_tointeger(lua, at)})
                                               : Value::of(lua_tonumber(lua, at));
        case LUA_TSTRING:
            return Value::of(std::string{check_text(lua, at)});
        case LUA_TLIGHTUSERDATA:
            return Value::of(check_entity(lua, at));
        default:
            if (const std::optional<ExactDecimal> amount = test_exact_decimal(lua, at)) {
                return Value::of(*amount);
            }
            throw Error{std::string{"expected a number, string, boolean or entity, but got a "} +
                        luaL_typename(lua, at)};
    }
}

}  // namespace takt::frontend
