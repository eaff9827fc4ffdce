// Iterates and sorts tables in an order that depends only on their contents.

#include "lua/sandbox/sandbox.hpp"
#include "lua/values/lazy_table.hpp"
#include "lua/vm.hpp"

#include <algorithm>
#include <numeric>

namespace takt::frontend {
namespace {

/// A table key, copied out so that it can be compared without Lua.
struct SortKey {
    int rank = 0;  ///< The sort order of the key's type, or 0 if the type has no order.
    bool is_float = false;
    lua_Integer whole = 0;
    lua_Number number = 0;
    std::string_view text{};

    bool operator<(const SortKey& other) const {
        if (rank != other.rank || rank == 3) {
            return rank != other.rank ? rank < other.rank : text < other.text;
        }
        // A float key either has a fraction or is outside the range of integers.
        if (is_float != other.is_float && number == other.number) {
            return is_float ? number < 0 : other.number > 0;
        }
        return is_float || other.is_float ? number < other.number : whole < other.whole;
    }
};

SortKey key_at(Lua lua, int at) {
    switch (lua_type(lua, at)) {
        case LUA_TBOOLEAN:
            return {1, false, lua_toboolean(lua, at)};
        case LUA_TNUMBER: {
            int is_whole = 0;
            const lua_Integer whole = lua_tointegerx(lua, at, &is_whole);
            return {2, is_whole == 0, whole, lua_tonumber(lua, at)};
        }
        case LUA_TSTRING:
            return {.rank = 3, .text = check_text(lua, at)};
        case LUA_TLIGHTUSERDATA:
            return {4, false,
                    static_cast<lua_Integer>(
                        std::rotl(std::bit_cast<std::uint64_t>(check_entity(lua, at)), 32))};
        default:
            return {};
    }
}

SortKey ordered_key_at(Lua lua, int at) {
    const SortKey key = key_at(lua, at);
    if (key.rank == 0) {
        throw Error{
            test_object(lua, at, ObjectTag::decimal) != nullptr
                ? "a decimal cannot be a key: use tostring(amount)"
                : "a table whose keys are tables or functions has no order: keep a list beside it"};
    }
    return key;
}

/// Pushes a table from which `get_entry` reads the entries of argument 1, and one with its keys.
void push_entries_and_keys(Lua lua) {
    const bool is_lazy = is_lazy_table(lua, 1);
    is_lazy ? lua_pushvalue(lua, 1) : push_contents(lua, 1);
    is_lazy ? push_lazy_contents(lua, 1, Entries::keys_only) : lua_pushvalue(lua, -1);
}

/// Replaces the key on top of the stack with its value, and returns the value's type.
int get_entry(Lua lua, int entries) {
    return is_lazy_table(lua, entries) ? lua_gettable(lua, entries) : lua_rawget(lua, entries);
}

/// The iterator of `pairs`. Its upvalues are the table's entries, the sorted keys and its
/// position. It skips keys that were removed after it began.
int next_sorted(Lua lua) {
    for (lua_Integer i = lua_tointeger(lua, lua_upvalueindex(3)) + 1;; ++i) {
        lua_settop(lua, 0);
        if (lua_rawgeti(lua, lua_upvalueindex(2), i) == LUA_TNIL) {
            return 1;
        }
        lua_pushinteger(lua, i);
        lua_replace(lua, lua_upvalueindex(3));
        lua_pushvalue(lua, 1);
        if (get_entry(lua, lua_upvalueindex(1)) != LUA_TNIL) {
            return 2;
        }
    }
}

// A standard sort may make different comparisons on another machine, and may run out of bounds if
// the script's comparator is inconsistent. This merge sort does neither.
template <class Before>
void merge_sort(std::vector<lua_Integer>& items, const Before& before) {
    std::vector<lua_Integer> merged(items.size());
    for (std::size_t width = 1; width < items.size(); width *= 2, items.swap(merged)) {
        for (std::size_t start = 0; start < items.size(); start += 2 * width) {
            const std::size_t middle = std::min(start + width, items.size());
            const std::size_t end = std::min(middle + width, items.size());
            for (std::size_t to = start, left = start, right = middle; to != end; ++to) {
                const bool from_right =
                    left == middle || (right != end && before(items[right], items[left]));
                merged[to] = items[from_right ? right++ : left++];
            }
        }
    }
}

int stable_sort(Lua lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 2);
    const lua_Integer count = std::max<lua_Integer>(luaL_len(lua, 1), 0);
    vm_of(lua).spend(count);
    lua_newtable(lua);
    for (lua_Integer i = 1; i <= count; ++i) {
        lua_geti(lua, 1, i);
        lua_rawseti(lua, 3, i);
    }
    std::vector<lua_Integer> order(static_cast<std::size_t>(count));
    std::iota(order.begin(), order.end(), 1);
    merge_sort(order, [&](lua_Integer a, lua_Integer b) {
        lua_settop(lua, 3);
        lua_pushvalue(lua, 2);
        lua_rawgeti(lua, 3, a);
        lua_rawgeti(lua, 3, b);
        if (lua_isnil(lua, 2)) {
            return lua_compare(lua, -2, -1, LUA_OPLT) != 0;
        }
        lua_call(lua, 2, 1);
        return lua_toboolean(lua, -1) != 0;
    });
    for (lua_Integer i = 1; i <= count; ++i) {
        lua_rawgeti(lua, 3, order[static_cast<std::size_t>(i - 1)]);
        lua_seti(lua, 1, i);
    }
    return 0;
}

/// These return how many elements a library function would process, where that is unbounded.
double moved(Lua lua) {
    return luaL_checknumber(lua, 3) - luaL_checknumber(lua, 2);
}

double shifted(Lua lua) {
    return lua_type(lua, 2) == LUA_TNUMBER && lua_istable(lua, 1)
               ? static_cast<double>(luaL_len(lua, 1)) - lua_tonumber(lua, 2)
               : 0;
}

double shifted_to_insert(Lua lua) {
    return lua_gettop(lua) == 3 ? shifted(lua) : 0;
}

}  // namespace

lua_Integer push_sorted_keys(Lua lua, int table, bool leave_out_others) {
    table = lua_absindex(lua, table);
    lua_newtable(lua);
    std::vector<std::pair<SortKey, lua_Integer>> keys;
    for (lua_pushnil(lua); lua_next(lua, table) != 0;) {
        lua_pop(lua, 1);
        if (const SortKey key = leave_out_others ? key_at(lua, -1) : ordered_key_at(lua, -1);
            key.rank != 0) {
            keys.emplace_back(key, keys.size() + 1);
            lua_pushvalue(lua, -1);
            lua_rawseti(lua, -3, keys.back().second);
        }
    }
    std::sort(keys.begin(), keys.end(),
              [](const auto& a, const auto& b) { return a.first < b.first; });
    vm_of(lua).spend(leave_out_others ? 0 : static_cast<std::int64_t>(keys.size()));
    lua_createtable(lua, static_cast<int>(keys.size()), 0);
    lua_Integer count = 0;
    for (const auto& [key, position] : keys) {
        lua_rawgeti(lua, -2, position);
        lua_rawseti(lua, -2, ++count);
    }
    lua_remove(lua, -2);
    return count;
}

lua_Integer list_length(Lua lua, int table) {
    table = lua_absindex(lua, table);
    lua_Integer count = 0;
    lua_Integer highest = 0;
    for (lua_pushnil(lua); lua_next(lua, table) != 0; lua_pop(lua, 1)) {
        const lua_Integer key = lua_isinteger(lua, -2) != 0 ? lua_tointeger(lua, -2) : 0;
        highest = std::max(highest, key < 1 ? LUA_MAXINTEGER : key);
        ++count;
    }
    vm_of(lua).spend(count / 4);
    if (count != highest) {
        throw Error{"a list must have exactly the keys from 1 to its length, with no holes"};
    }
    return count;
}

int sorted_pairs(Lua lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
        lua_pushvalue(lua, 1);
        lua_call(lua, 1, 3);
        return 3;
    }
    push_entries_and_keys(lua);
    push_sorted_keys(lua, -1);
    lua_replace(lua, -2);
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, bound<next_sorted>, 3);
    return 1;
}

int sorted_next(Lua lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 2);
    const SortKey after = lua_isnil(lua, 2) ? SortKey{} : ordered_key_at(lua, 2);
    push_entries_and_keys(lua);
    lua_pushnil(lua);  // Slot 5 holds the least key found so far that is above `after`.
    lua_Integer count = 0;
    for (lua_pushnil(lua); lua_next(lua, 4) != 0; lua_pop(lua, 1), ++count) {
        const SortKey key = ordered_key_at(lua, -2);
        if (after < key && (lua_isnil(lua, 5) || key < key_at(lua, 5))) {
            lua_copy(lua, -2, 5);
        }
    }
    vm_of(lua).spend(count);
    if (lua_isnil(lua, 5)) {
        return 1;
    }
    lua_pushvalue(lua, 5);
    get_entry(lua, 3);
    return 2;
}

void patch_table_library(Lua lua) {
    set_functions(lua, {{"sort", bound<stable_sort>}});
    meter<moved>(lua, "move");
    meter<shifted>(lua, "remove");
    meter<shifted_to_insert>(lua, "insert");
}

}  // namespace takt::frontend
