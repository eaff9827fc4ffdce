// The context and update set objects that a script receives. Neither holds a pointer, so neither
// can dangle.

#include "lua/api/api.hpp"

#include <takt/text.hpp>

namespace takt::frontend {
namespace {

const char* const frame_type = "takt.Context";
const char* const set_type = "takt.Set";
const char* const frame_key = "takt.frame";

struct SetHandle {
    std::uint64_t era;
    std::size_t position;
};

/// The metamethod for a key with no value, which is either a nil field or a typo. Its upvalue is
/// the name of the record type.
int check_field(Lua lua) {
    static_cast<void>(check_type(lua, lua_upvalueindex(1)).offset_of(check_text(lua, 2)));
    if (lua_gettop(lua) == 3) {
        lua_rawset(lua, 1);
    }
    return 0;
}

void push_parameters(Lua lua, const Type& type) {
    lua_newtable(lua);
    const int proxy = lua_gettop(lua);
    if (!type) {
        throw Error{"the model has no parameters: declare one with takt.param"};
    }
    push_value(lua, vm_of(lua).frame.world().try_get(Address::resource(type)));
    luaL_checktype(lua, -1, LUA_TTABLE);
    refuse_other_fields(lua, type);
    make_read_only(lua, proxy, proxy + 1, "the parameters");
    lua_pop(lua, 1);
}

bool push_frame_field(Lua lua, std::string_view name) {
    const Vm& vm = vm_of(lua);
    const Frame& frame = vm.frame;
    if (name == "tick" || name == "step") {
        const Reader& world = frame.world();
        lua_pushinteger(lua,
                        static_cast<lua_Integer>(name == "tick" ? world.tick() : world.step()));
    } else if (name == "elapsed") {
        lua_pushnumber(lua, std::chrono::duration<double>{frame.rule().elapsed()}.count());
    } else if (name == "entity") {
        push_entity(lua, frame.rule().entity());
    } else if (name == "params") {
        push_parameters(lua, vm.script().parameters);
    } else {
        return false;
    }
    return true;
}

bool push_set_field(Lua lua, std::string_view name) {
    const BorrowedSet& lent = *test_set(lua);
    const UpdateSet& set =
        lent.updates ? *lent.updates : *Frame::need(lent.proposal, "this edit is over");
    if (name == "actor") {
        push_entity(lua, set.actor());
    } else if (name == "priority") {
        lua_pushinteger(lua, set.priority());
    } else {
        return false;
    }
    return true;
}

/// The `__index` metamethod of both kinds of object. Its upvalue is the table of methods.
template <bool (*PushField)(Lua, std::string_view)>
int index_object(Lua lua) {
    lua_pushvalue(lua, 2);
    if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL || PushField(lua, check_text(lua, 2))) {
        return 1;
    }
    std::vector<std::string> names{"actor",    "elapsed", "entity", "params",
                                   "priority", "step",    "tick"};
    for (lua_Integer i = push_sorted_keys(lua, lua_upvalueindex(1)); i != 0; --i, lua_pop(lua, 1)) {
        lua_rawgeti(lua, -1, i);
        names.emplace_back(check_text(lua, -1));
    }
    std::erase(names, check_text(lua, 2));
    throw Error{"this has no " + in_quotes(check_text(lua, 2)) + ": " +
                nearest_of(check_text(lua, 2), names)};
}

void describe_object(Lua lua, const char* name, lua_CFunction index,
                     std::initializer_list<void (*)(Lua)> groups) {
    luaL_newmetatable(lua, name);
    lua_newtable(lua);
    for (const auto add_methods : groups) {
        add_methods(lua);
    }
    lua_pushcclosure(lua, index, 1);
    lua_setfield(lua, -2, "__index");
    lua_pushboolean(lua, 0);
    lua_setfield(lua, -2, "__metatable");
    lua_pop(lua, 1);
}

}  // namespace

void describe_objects(Lua lua) {
    describe_object(
        lua, frame_type, bound<index_object<push_frame_field>>,
        {add_reading_methods, add_random_methods, add_updating_methods, add_judging_methods});
    describe_object(lua, set_type, bound<index_object<push_set_field>>,
                    {add_updating_methods, add_judging_methods});
    lua_newuserdatauv(lua, 0, 0);
    luaL_setmetatable(lua, frame_type);
    lua_setfield(lua, LUA_REGISTRYINDEX, frame_key);
}

void refuse_other_fields(Lua lua, const Type& record) {
    lua_createtable(lua, 0, 3);
    push_text(lua, record.name());
    lua_pushcclosure(lua, bound<check_field>, 1);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, -3, "__index");
    lua_setfield(lua, -2, "__newindex");
    lua_pushboolean(lua, 0);
    lua_setfield(lua, -2, "__metatable");
    lua_setmetatable(lua, -2);
}

void push_frame(Lua lua) {
    lua_getfield(lua, LUA_REGISTRYINDEX, frame_key);
}

const Frame& check_frame(Lua lua) {
    if (luaL_testudata(lua, 1, frame_type) == nullptr) {
        throw Error{
            "this needs the context or the world first, as in ctx:get(...), with a colon, or in "
            "ledger.audit(ctx)"};
    }
    return vm_of(lua).frame;
}

void push_set(Lua lua, const BorrowedSet& set) {
    Vm& vm = vm_of(lua);
    *static_cast<SetHandle*>(lua_newuserdatauv(lua, sizeof(SetHandle), 0)) = {vm.set_generation,
                                                                              vm.sets.size()};
    luaL_setmetatable(lua, set_type);
    vm.sets.push_back(set);
}

BorrowedSet* test_set(Lua lua) {
    const auto* handle = static_cast<const SetHandle*>(luaL_testudata(lua, 1, set_type));
    Vm& vm = vm_of(lua);
    if (handle != nullptr && handle->era != vm.set_generation) {
        throw Error{"this set belongs to a call that is over"};
    }
    return handle == nullptr ? nullptr : &vm.sets[handle->position];
}

const Type& check_type(Lua lua, int at) {
    return vm_of(lua).script().type(check_text(lua, at));
}

Address check_row(Lua lua, int at) {
    const Type& type = check_type(lua, at + 1);
    if (type.kind() == Kind::table) {
        return Address::table(type, read_value(lua, at, type.key()));
    }
    if (is_resource_marker(lua, at)) {
        return Address::resource(type);
    }
    if (!lua_istable(lua, at)) {
        return Address::component(type, check_entity(lua, at));
    }
    if (lua_getfield(lua, at, "if_alive") == LUA_TNIL) {
        throw Error{"expected an entity or takt.resource, but got a table"};
    }
    const Entity entity = lua_toboolean(lua, -1) != 0 ? check_entity(lua, -1) : Entity{};
    lua_pop(lua, 1);
    return Address::component(type, if_alive(entity));
}

}  // namespace takt::frontend
