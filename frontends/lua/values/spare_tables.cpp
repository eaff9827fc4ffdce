#include "lua/values/spare_tables.hpp"

namespace takt::frontend {
namespace {

/// How many tables of one type a call can get before it gets only new ones.
constexpr std::size_t spares_of_a_type = 4;

int give_up_reuse(Lua lua) {
    lua_pushnil(lua);
    lua_setmetatable(lua, 1);
    lua_rawset(lua, 1);
    return 0;
}

}  // namespace

void SpareTables::describe(Lua lua) {
    lua_newtable(lua);
    set_functions(lua, {{"__newindex", give_up_reuse}});
    metatable_ = lua_topointer(lua, -1);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &metatable_);
}

bool SpareTables::is_reusable(Lua lua, int at) const {
    if (lua_getmetatable(lua, at) == 0) {
        return false;
    }
    const bool same = lua_topointer(lua, -1) == metatable_;
    lua_pop(lua, 1);
    return same;
}

void SpareTables::push(Lua lua, ValueView record, std::uint64_t call) {
    const std::size_t count = record.size();
    const std::string* const first_name = count == 0 ? nullptr : &record.name_at(0);
    const std::size_t start = std::bit_cast<std::uintptr_t>(first_name) / 16;
    for (std::size_t i = 0; i != spares_of_a_type; ++i) {
        Slot& slot = slots_[(start + i) % slots_.size()];
        if (std::exchange(slot.call, call) == call) {
            continue;
        }
        lua_rawgetp(lua, LUA_REGISTRYINDEX, &slot);
        if (slot.first_name == first_name && is_reusable(lua, -1)) {
            return;
        }
        lua_pop(lua, 1);
        lua_createtable(lua, 0, static_cast<int>(count));
        lua_rawgetp(lua, LUA_REGISTRYINDEX, &metatable_);
        lua_setmetatable(lua, -2);
        lua_pushvalue(lua, -1);
        lua_rawsetp(lua, LUA_REGISTRYINDEX, &slot);
        slot = {record.type(), first_name, call};
        return;
    }
    lua_createtable(lua, 0, static_cast<int>(count));
}

}  // namespace takt::frontend
