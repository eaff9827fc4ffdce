#include "script/api/convert.hpp"

#include "script/vm.hpp"
#include "text/words.hpp"
#include "types/children.hpp"

#include <takt/detail/place.hpp>

#include <charconv>
#include <cmath>

namespace takt::detail {
namespace {

Int128 units_in_one(const TypeInfo& type) {
    return type.kind == Kind::fixed ? Int128{1} << Fixed::fraction_bits : power_of_ten(type.places);
}

double as_float(const TypeInfo& type, Int128 units) {
    return static_cast<double>(units) / static_cast<double>(units_in_one(type));
}

// Never an integer, whose products would wrap around.
void push_exact_number(Lua lua, const TypeInfo& type, const void* value) {
    constexpr Int128 always_comes_back = 100'000'000'000'000;
    const Int128 units = load_units(type.kind, value);
    const double number = as_float(type, units);
    if (units >= always_comes_back || units <= -always_comes_back) {
        vm_of(lua).spend(4);
        vm_of(lua).exact[{type.id, std::bit_cast<std::uint64_t>(number)}] = units;
    }
    lua_pushnumber(lua, number);
}

/// Stores what the script was given as these bits, if it was given any.
bool store_as_given(Lua lua, const TypeInfo& type, std::uint64_t bits, void* value) {
    const auto& exact = vm_of(lua).exact;
    const auto given = exact.find({type.id, bits});
    return given != exact.end() && store_units(type.kind, value, given->second);
}

void push_composite(Lua lua, const TypeInfo& type, const void* value) {
    luaL_checkstack(lua, 4, nullptr);
    const std::size_t count = child_count(type, value);
    vm_of(lua).spend(static_cast<std::int64_t>(count / 4));
    const bool is_list = type.kind == Kind::array || type.kind == Kind::vector;
    lua_createtable(lua, is_list ? static_cast<int>(count) : 0,
                    is_list ? 0 : static_cast<int>(count));
    for (std::size_t i = 0; i != count; ++i) {
        if (is_list) {
            lua_pushinteger(lua, static_cast<lua_Integer>(i) + 1);
        } else if (type.kind == Kind::map) {
            push_value(lua, *type.key, type.container.key(value, i));
        } else {
            push_text(
                lua,
                (type.kind == Kind::record ? type.members[i] : alternative_of(type, value)).name);
        }
        push_value(lua, child_type(type, value, i), child_of(type, value, i));
        if (type.kind != Kind::record && lua_isnil(lua, -1)) {
            lua_pop(lua, 1);
            lua_pushboolean(lua, 0);  // Nil would leave a hole.
        }
        lua_rawset(lua, -3);
    }
}

[[noreturn]] void mismatch(Lua lua, int at, const TypeInfo& type) {
    const std::string given =
        lua_type(lua, at) == LUA_TNUMBER ? std::string{push_repeatable_text(lua, at)}
        : lua_isnoneornil(lua, at)       ? "nil"
        : lua_islightuserdata(lua, at)   ? "an entity"
                                         : std::string{"a "} + luaL_typename(lua, at);
    throw Error{type.name + " cannot hold " + given};
}

void read_integer(Lua lua, int at, const TypeInfo& type, void* value) {
    int is_whole = 0;
    const lua_Integer whole = lua_tointegerx(lua, at, &is_whole);
    if (type.kind == Kind::u64 && lua_type(lua, at) == LUA_TSTRING) {
        ValueRef{type, value}.parse(check_text(lua, at));
    } else if (is_whole == 0 || lua_type(lua, at) != LUA_TNUMBER ||
               !(store_units(type.kind, value, whole) ||
                 store_as_given(lua, type, static_cast<std::uint64_t>(whole), value))) {
        mismatch(lua, at, type);
    }
}

void read_exact_number(Lua lua, int at, const TypeInfo& type, void* value) {
    if (lua_type(lua, at) == LUA_TSTRING || lua_isinteger(lua, at) != 0) {
        ValueRef{type, value}.parse(push_repeatable_text(lua, at));
        return lua_pop(lua, 1);
    }
    const double number = lua_tonumber(lua, at);
    if (lua_type(lua, at) != LUA_TNUMBER || !std::isfinite(number)) {
        mismatch(lua, at, type);
    }
    if (number != as_float(type, load_units(type.kind, value)) &&
        !store_as_given(lua, type, std::bit_cast<std::uint64_t>(number), value)) {
        store_nearest({type, value}, to_string(ValueView::of(number)));
    }
}

template <class Read>
void within_part(const std::string& part, const Read& read) {
    try {
        read();
    } catch (const Error& error) {
        throw Error{part + ": " + error.what()};
    }
}

/// `table` holds the contents of `given_table`, which may inherit more.
void read_record(Lua lua, int given_table, int table, const TypeInfo& type, void* value) {
    Value defaults;
    lua_Integer given = 0;
    for (const Member& field : type.members) {
        void* part = static_cast<std::byte*>(value) + field.offset;
        push_text(lua, field.name);
        if (lua_rawget(lua, table) != LUA_TNIL) {
            ++given;
        } else {
            lua_pop(lua, 1);
            lua_getfield(lua, given_table, field.name.c_str());
        }
        if (!lua_isnil(lua, -1)) {
            within_part(type.name + '.' + field.name,
                        [&] { read_value(lua, -1, *field.type, part); });
        } else {
            defaults = defaults ? std::move(defaults) : Value{Type{type}};
            assign(*field.type, part,
                   static_cast<const std::byte*>(defaults.data()) + field.offset);
        }
        lua_pop(lua, 1);
    }
    for (lua_pushnil(lua); lua_next(lua, table) != 0; lua_pop(lua, 1)) {
        --given;
    }
    for (lua_Integer i = 1, count = given == 0 ? 0 : push_sorted_keys(lua, table); i <= count;
         ++i) {
        lua_rawgeti(lua, table + 1, i);
        member_named(type, push_repeatable_text(lua, -1));
        lua_pop(lua, 2);
    }
}

/// Takes the value on top.
void read_element(Lua lua, ValueRef element) {
    const Kind kind = info_of(element).kind;
    if ((kind == Kind::entity ||
         (kind == Kind::optional && info_of(element).element->kind != Kind::boolean)) &&
        lua_isboolean(lua, -1) && lua_toboolean(lua, -1) == 0) {
        lua_pop(lua, 1);
        lua_pushnil(lua);
    }
    read_value(lua, -1, info_of(element), element.data());
    lua_pop(lua, 1);
}

void read_list(Lua lua, int table, ValueRef list) {
    const auto length = static_cast<std::size_t>(list_length(lua, table));
    if (info_of(list).kind == Kind::vector) {
        list.resize(length);
    } else if (length != list.size()) {
        throw Error{info_of(list).name + " cannot hold a list of " + std::to_string(length)};
    }
    for (std::size_t i = 0; i != length; ++i) {
        lua_rawgeti(lua, table, static_cast<lua_Integer>(i) + 1);
        within_part("item " + std::to_string(i + 1), [&] { read_element(lua, list.at(i)); });
    }
}

void read_keyed(Lua lua, int table, ValueRef whole) {
    const lua_Integer count = push_sorted_keys(lua, table);
    const bool is_map = info_of(whole).kind == Kind::map;
    if (is_map) {
        whole.resize(0);
    } else if (count != 1) {
        throw Error{info_of(whole).name + " is written as a table with one key"};
    }
    for (lua_Integer i = 1; i <= count; ++i) {
        lua_rawgeti(lua, table + 1, i);
        const Value key = read_value(lua, -1, is_map ? whole.type().key() : type_of<std::string>());
        lua_rawget(lua, table);
        read_element(lua, is_map ? whole.emplace(key) : whole.select(key.as<std::string>()));
    }
}

void read_composite(Lua lua, int at, const TypeInfo& type, void* value) {
    luaL_checkstack(lua, 8, nullptr);
    push_contents(lua, at);
    const int table = lua_gettop(lua);
    if (type.kind == Kind::record) {
        read_record(lua, at, table, type, value);
    } else if (type.kind == Kind::map || type.kind == Kind::variant) {
        read_keyed(lua, table, {type, value});
    } else {
        read_list(lua, table, {type, value});
    }
    lua_settop(lua, table - 1);
}

void read_other(Lua lua, int at, const TypeInfo& type, void* value) {
    const int given = lua_type(lua, at);
    if (type.kind == Kind::optional) {
        const ValueRef optional{type, value};
        optional.resize(given <= LUA_TNIL ? 0 : 1);
        if (given > LUA_TNIL) {
            read_value(lua, at, *type.element, optional.at(0).data());
        }
    } else if (type.kind == Kind::fixed || type.kind == Kind::decimal) {
        read_exact_number(lua, at, type, value);
    } else if (type.kind == Kind::boolean && given == LUA_TBOOLEAN) {
        *static_cast<bool*>(value) = lua_toboolean(lua, at) != 0;
    } else if (type.kind == Kind::entity && (given <= LUA_TNIL || given == LUA_TLIGHTUSERDATA)) {
        *static_cast<Entity*>(value) = check_entity(lua, at);
    } else if ((type.kind == Kind::string || type.kind == Kind::enumeration) &&
               given == LUA_TSTRING) {
        ValueRef{type, value}.parse(check_text(lua, at));
    } else if (has_children(type.kind) && given == LUA_TTABLE) {
        read_composite(lua, at, type, value);
    } else {
        mismatch(lua, at, type);
    }
}

}  // namespace

void store_nearest(ValueRef into, std::string text) {
    const auto places = static_cast<std::size_t>(info_of(into).places);
    const std::size_t point = std::min(text.find('.'), text.size());
    if (info_of(into).kind == Kind::decimal &&
        (text.find("e-") != std::string::npos ||
         (text.find('e') == std::string::npos && text.size() - point > places + 1))) {
        double number = 0;
        ValueRef{info_of<double>(), &number}.parse(text);
        text.resize(64);
        const char* end = std::to_chars(text.data(), &text.back(), number, std::chars_format::fixed,
                                        info_of(into).places)
                              .ptr;
        text.resize(static_cast<std::size_t>(end - text.data()));
    }
    into.parse(text);
}

void push_value(Lua lua, ValueView value) {
    value ? push_value(lua, info_of(value), value.data()) : lua_pushnil(lua);
}

void push_any_value(Lua lua, const TypeInfo& type, const void* value) {
    if (is_integer(type.kind)) {
        const Int128 whole = load_units(type.kind, value);
        if (whole > LUA_MAXINTEGER) {
            vm_of(lua).exact[{type.id, static_cast<std::uint64_t>(whole)}] = whole;
        }
        return lua_pushinteger(lua, static_cast<lua_Integer>(whole));
    }
    switch (type.kind) {
        case Kind::f32:
        case Kind::f64:
            return lua_pushnumber(lua, load_float(type.kind, value));
        case Kind::boolean:
            return lua_pushboolean(lua, load<bool>(value) ? 1 : 0);
        case Kind::fixed:
        case Kind::decimal:
            return push_exact_number(lua, type, value);
        case Kind::entity:
            return push_entity(lua, load<Entity>(value));
        case Kind::string:
        case Kind::enumeration:
            return push_text(lua, to_string(ValueView{type, value}));
        case Kind::optional:
            return push_value(
                lua, child_count(type, value) == 0 ? ValueView{} : ValueView{type, value}.at(0));
        default:
            return push_composite(lua, type, value);
    }
}

void read_value(Lua lua, int at, const TypeInfo& type, void* value) {
    if (is_integer(type.kind)) {
        return read_integer(lua, at, type, value);
    }
    if (!is_float(type.kind)) {
        return read_other(lua, lua_absindex(lua, at), type, value);
    }
    const double number = lua_tonumber(lua, at);
    if (lua_type(lua, at) != LUA_TNUMBER || (type.kind == Kind::f32 && !fit<float>(number))) {
        mismatch(lua, at, type);
    }
    if (type.kind == Kind::f32) {
        *static_cast<float*>(value) = static_cast<float>(number);
    } else {
        *static_cast<double*>(value) = number;
    }
}

Value read_value(Lua lua, int at, const Type& type) {
    Value value{type};
    if (type.kind() != Kind::record || !lua_isnone(lua, at)) {
        read_value(lua, at, info_of(type), value.edit().data());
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

}  // namespace takt::detail
