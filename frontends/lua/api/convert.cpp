#include "lua/api/convert.hpp"

#include "lua/vm.hpp"

#include <charconv>
#include <cmath>

namespace takt::frontend {
namespace {

/// Converts a `Fixed` or a `Decimal` to the nearest double.
double as_float(ValueView exact) {
    Int128 one = exact.kind() == Kind::fixed ? Int128{1} << Fixed::fraction_bits : 1;
    for (int place = 0; exact.kind() == Kind::decimal && place != exact.places(); ++place) {
        one *= 10;
    }
    return static_cast<double>(exact.units()) / static_cast<double>(one);
}

// Always pushes a float, because products of Lua integers would wrap around.
void push_exact_number(Lua lua, ValueView value) {
    constexpr Int128 always_comes_back = 100'000'000'000'000;
    const Int128 units = value.units();
    const double number = as_float(value);
    if (units >= always_comes_back || units <= -always_comes_back) {
        vm_of(lua).spend(4);
        vm_of(lua).exact[{value.kind(), value.places(), std::bit_cast<std::uint64_t>(number)}] =
            units;
    }
    lua_pushnumber(lua, number);
}

/// If this call was given an exact value as these bits, stores that value and returns true.
bool store_as_given(Lua lua, std::uint64_t bits, ValueRef value) {
    const auto& exact = vm_of(lua).exact;
    const auto given = exact.find({value.kind(), value.places(), bits});
    return given != exact.end() && value.set_units(given->second);
}

void push_composite(Lua lua, ValueView value) {
    luaL_checkstack(lua, 4, nullptr);
    const Kind kind = value.kind();
    const std::size_t count = value.size();
    vm_of(lua).spend(static_cast<std::int64_t>(count / 4));
    const bool is_list = kind == Kind::array || kind == Kind::vector;
    lua_createtable(lua, is_list ? static_cast<int>(count) : 0,
                    is_list ? 0 : static_cast<int>(count));
    for (std::size_t i = 0; i != count; ++i) {
        if (is_list) {
            lua_pushinteger(lua, static_cast<lua_Integer>(i) + 1);
        } else if (kind == Kind::map) {
            push_value(lua, value.key_at(i));
        } else {
            push_text(lua, value.name_at(i));
        }
        push_value(lua, value.at(i));
        if (kind != Kind::record && lua_isnil(lua, -1)) {
            lua_pop(lua, 1);
            lua_pushboolean(lua, 0);  // Nil would leave a hole.
        }
        lua_rawset(lua, -3);
    }
}

[[noreturn]] void mismatch(Lua lua, int at, ValueView value) {
    const std::string given =
        lua_type(lua, at) == LUA_TNUMBER ? std::string{push_repeatable_text(lua, at)}
        : lua_isnoneornil(lua, at)       ? "nil"
        : lua_islightuserdata(lua, at)   ? "an entity"
                                         : std::string{"a "} + luaL_typename(lua, at);
    throw Error{value.type().name() + " cannot hold " + given};
}

void read_integer(Lua lua, int at, ValueRef value) {
    int is_whole = 0;
    const lua_Integer whole = lua_tointegerx(lua, at, &is_whole);
    if (value.kind() == Kind::u64 && lua_type(lua, at) == LUA_TSTRING) {
        value.parse(check_text(lua, at));
    } else if (is_whole == 0 || lua_type(lua, at) != LUA_TNUMBER ||
               !(value.set_units(whole) ||
                 store_as_given(lua, static_cast<std::uint64_t>(whole), value))) {
        mismatch(lua, at, value);
    }
}

void read_exact_number(Lua lua, int at, ValueRef value) {
    if (lua_type(lua, at) == LUA_TSTRING || lua_isinteger(lua, at) != 0) {
        value.parse(push_repeatable_text(lua, at));
        return lua_pop(lua, 1);
    }
    const double number = lua_tonumber(lua, at);
    if (lua_type(lua, at) != LUA_TNUMBER || !std::isfinite(number)) {
        mismatch(lua, at, value);
    }
    if (number != as_float(value) &&
        !store_as_given(lua, std::bit_cast<std::uint64_t>(number), value)) {
        store_nearest(value, to_string(ValueView::of(number)));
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
        push_text(lua, name);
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
    push_contents(lua, at);
    const int table = lua_gettop(lua);
    if (value.kind() == Kind::record) {
        read_record(lua, at, table, value);
    } else if (value.kind() == Kind::map || value.kind() == Kind::variant) {
        read_keyed(lua, table, value);
    } else {
        read_list(lua, table, value);
    }
    lua_settop(lua, table - 1);
}

void read_other(Lua lua, int at, ValueRef value) {
    const int given = lua_type(lua, at);
    if (value.kind() == Kind::optional) {
        value.resize(given <= LUA_TNIL ? 0 : 1);
        if (given > LUA_TNIL) {
            read_value(lua, at, value.at(0));
        }
    } else if (value.kind() == Kind::fixed || value.kind() == Kind::decimal) {
        read_exact_number(lua, at, value);
    } else if (value.kind() == Kind::boolean && given == LUA_TBOOLEAN) {
        value.as<bool>() = lua_toboolean(lua, at) != 0;
    } else if (value.kind() == Kind::entity && (given <= LUA_TNIL || given == LUA_TLIGHTUSERDATA)) {
        value.as<Entity>() = check_entity(lua, at);
    } else if ((value.kind() == Kind::string || value.kind() == Kind::enumeration) &&
               given == LUA_TSTRING) {
        value.parse(check_text(lua, at));
    } else if (has_children(value.kind()) && given == LUA_TTABLE) {
        read_composite(lua, at, value);
    } else {
        mismatch(lua, at, value);
    }
}

}  // namespace

void store_nearest(ValueRef into, std::string text) {
    const auto places = static_cast<std::size_t>(into.places());
    const std::size_t point = std::min(text.find('.'), text.size());
    if (into.kind() == Kind::decimal &&
        (text.find("e-") != std::string::npos ||
         (text.find('e') == std::string::npos && text.size() - point > places + 1))) {
        double number = 0;
        ValueRef{type_of<double>(), &number}.parse(text);
        text.resize(64);
        const char* end = std::to_chars(text.data(), &text.back(), number, std::chars_format::fixed,
                                        into.places())
                              .ptr;
        text.resize(static_cast<std::size_t>(end - text.data()));
    }
    into.parse(text);
}

void push_any_value(Lua lua, ValueView value) {
    if (is_integer(value.kind())) {
        const Int128 whole = value.units();
        if (whole > LUA_MAXINTEGER) {
            vm_of(lua).exact[{value.kind(), value.places(), static_cast<std::uint64_t>(whole)}] =
                whole;
        }
        return lua_pushinteger(lua, static_cast<lua_Integer>(whole));
    }
    switch (value.kind()) {
        case Kind::f32:
            return lua_pushnumber(lua, value.as<float>());
        case Kind::boolean:
            return lua_pushboolean(lua, value.as<bool>() ? 1 : 0);
        case Kind::fixed:
        case Kind::decimal:
            return push_exact_number(lua, value);
        case Kind::entity:
            return push_entity(lua, value.as<Entity>());
        case Kind::string:
        case Kind::enumeration:
            return push_text(lua, to_string(value));
        case Kind::optional:
            return push_value(lua, value.size() == 0 ? ValueView{} : value.at(0));
        default:
            return push_composite(lua, value);
    }
}

void read_value(Lua lua, int at, ValueRef value) {
    if (is_integer(value.kind())) {
        return read_integer(lua, at, value);
    }
    if (!is_float(value.kind())) {
        return read_other(lua, lua_absindex(lua, at), value);
    }
    const double number = lua_tonumber(lua, at);
    if (lua_type(lua, at) != LUA_TNUMBER ||
        (value.kind() == Kind::f32 && std::isfinite(number) &&
         std::abs(number) > std::numeric_limits<float>::max())) {
        mismatch(lua, at, value);
    }
    if (value.kind() == Kind::f32) {
        value.as<float>() = static_cast<float>(number);
    } else {
        *static_cast<double*>(value.data()) = number;
    }
}

Value read_value(Lua lua, int at, const Type& type) {
    Value value{type};
    if (type.kind() != Kind::record || !lua_isnone(lua, at)) {
        read_value(lua, at, value.edit());
    }
    return value;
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
            throw Error{std::string{"expected a number, string, boolean or entity, but got a "} +
                        luaL_typename(lua, at)};
    }
}

}  // namespace takt::frontend
