#include "lua/values/convert.hpp"

#include "lua/values/exact_decimal.hpp"
#include "lua/values/lazy_table.hpp"
#include "lua/vm.hpp"

namespace takt::frontend {
namespace {

/// A longer list, map or string is not copied until the script reads it.
constexpr std::size_t most_elements_copied = 8;
constexpr std::size_t most_bytes_copied = 256;

bool is_list(Kind kind) {
    return kind == Kind::array || kind == Kind::vector;
}

// A lazy table must be able to find a Lua key among the map's keys.
bool can_be_lazy(ValueView whole) {
    if (whole.kind() != Kind::map) {
        return true;
    }
    const Kind key = whole.key_at(0).kind();
    return is_integer(key) || key == Kind::boolean || key == Kind::entity || key == Kind::string ||
           key == Kind::enumeration;
}

void push_element(Lua lua, ValueView element, const Lifetime& lifetime) {
    push_value(lua, element, lifetime);
    if (element.kind() > Kind::decimal && lua_isnil(lua, -1)) {
        lua_pop(lua, 1);
        lua_pushboolean(lua, 0);  // Nil would leave a hole.
    }
}

/// Gives the table on top of the stack the entries of `whole`, or replaces it with a lazy table if
/// an entry must be read on demand.
void fill_table(Lua lua, ValueView whole, const Lifetime& lifetime) {
    const Kind kind = whole.kind();
    const std::size_t count = whole.size();
    vm_of(lua).spend(static_cast<std::int64_t>(count / 4));
    for (std::size_t i = 0; i != count; ++i) {
        const ValueView child = whole.at(i);
        if (child.kind() > Kind::f64 && is_read_on_demand(lua, child, lifetime) &&
            can_be_lazy(whole)) {
            lua_pop(lua, 1);
            return push_lazy_table(lua, whole, lifetime);
        }
        if (kind == Kind::record) {
            lua_pushstring(lua, whole.name_at(i).c_str());
            push_value(lua, child, lifetime);
            lua_rawset(lua, -3);
        } else if (is_list(kind)) {
            push_element(lua, child, lifetime);
            lua_rawseti(lua, -2, static_cast<lua_Integer>(i) + 1);
        } else {
            push_child_key(lua, whole, i);
            push_element(lua, child, lifetime);
            lua_rawset(lua, -3);
        }
    }
}

void push_composite(Lua lua, ValueView whole, const Lifetime& lifetime) {
    luaL_checkstack(lua, 8, nullptr);
    const Kind kind = whole.kind();
    const std::size_t count = whole.size();
    if (kind != Kind::record && count > most_elements_copied &&
        lifetime.until != Lifetime::Until::pushed && can_be_lazy(whole)) {
        return push_lazy_table(lua, whole, lifetime);
    }
    if (Vm& vm = vm_of(lua); kind == Kind::record) {
        vm.spare_tables.push(lua, whole, vm.call_number());
    } else {
        lua_createtable(lua, is_list(kind) ? static_cast<int>(count) : 0,
                        is_list(kind) ? 0 : static_cast<int>(count));
    }
    fill_table(lua, whole, lifetime);
}

}  // namespace

bool is_read_on_demand(Lua lua, ValueView child, const Lifetime& lifetime) {
    switch (child.kind()) {
        case Kind::decimal:
            return !vm_of(lua).has_exact_decimals && may_share_its_float(child);
        case Kind::fixed:
            return may_share_its_float(child);
        case Kind::string:
            return lifetime.until != Lifetime::Until::pushed &&
                   child.as<std::string>().size() > most_bytes_copied;
        case Kind::optional:
            return child.size() != 0 && is_read_on_demand(lua, child.at(0), lifetime);
        default:
            return false;
    }
}

void push_child_key(Lua lua, ValueView whole, std::size_t position) {
    if (is_list(whole.kind())) {
        lua_pushinteger(lua, static_cast<lua_Integer>(position) + 1);
    } else if (whole.kind() != Kind::map) {
        push_text(lua, whole.name_at(position));
    } else if (const ValueView key = whole.key_at(position);
               key.kind() == Kind::decimal && vm_of(lua).has_exact_decimals) {
        push_text(lua, to_string(key));  // Lua compares userdata keys by their addresses.
    } else {
        push_value(lua, key);
    }
}

void push_child(Lua lua, ValueView whole, std::size_t position, const Lifetime& lifetime) {
    whole.kind() == Kind::record ? push_value(lua, whole.at(position), lifetime)
                                 : push_element(lua, whole.at(position), lifetime);
}

Lifetime lifetime_of_row(Lua lua, const Type& stored) {
    return vm_of(lua).frame.can_write() ? Lifetime{Lifetime::Until::written, &stored}
                                        : for_the_call;
}

void push_any_value(Lua lua, ValueView value, const Lifetime& lifetime) {
    if (is_integer(value.kind())) {
        const Int128 whole = value.units();
        if (whole > LUA_MAXINTEGER) {
            vm_of(lua).numbers_read.try_emplace(
                {value.kind(), 0, static_cast<std::uint64_t>(whole)}, NumberRead{whole});
        }
        return lua_pushinteger(lua, static_cast<lua_Integer>(whole));
    }
    switch (value.kind()) {
        case Kind::f32:
            return lua_pushnumber(lua, value.as<float>());
        case Kind::boolean:
            return lua_pushboolean(lua, value.as<bool>() ? 1 : 0);
        case Kind::fixed:
            return push_as_float(lua, value);
        case Kind::decimal:
            return vm_of(lua).has_exact_decimals ? push_exact_decimal(lua, value)
                                                 : push_as_float(lua, value);
        case Kind::entity:
            return push_entity(lua, *static_cast<const Entity*>(value.data()));
        case Kind::string:
            return push_text(lua, value.as<std::string>());
        case Kind::enumeration:
            return push_text(lua, to_string(value));
        case Kind::optional:
            return push_value(lua, value.size() == 0 ? ValueView{} : value.at(0), lifetime);
        default:
            return push_composite(lua, value, lifetime);
    }
}

}  // namespace takt::frontend
