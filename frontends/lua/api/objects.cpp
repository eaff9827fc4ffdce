// The context and update set objects that a script receives. Neither holds a pointer, so neither
// can dangle.

#include "lua/api/api.hpp"

#include "lua/values/lazy_table.hpp"

#include <takt/text.hpp>

namespace takt::frontend {
namespace {

// The addresses of these are keys in the registry.
constexpr char context_key = 0;
constexpr char first_set_key = 0;
constexpr char set_metatable_key = 0;

/// The userdata of an update set. One object stands for the first set of every call.
struct SetHandle {
    static constexpr std::uint64_t any_generation = UINT64_MAX;

    ObjectTag tag = ObjectTag::set;
    std::uint64_t generation = any_generation;
    std::size_t position = 0;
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

void push_parameters(Lua lua) {
    Vm& vm = vm_of(lua);
    const Model* const holder = vm.script().parameters ? &*vm.script().parameters : nullptr;
    if (holder == nullptr) {
        throw Error{"the model has no parameters: declare one with takt.param"};
    }
    const std::vector<Type>& types = vm.script().parameter_types;
    const Reader& world = vm.frame.world();
    if (const ValueView row = world.try_get(Address::resource(types[0]));
        row && types.size() == 1) {
        push_lazy_table(lua, row, lifetime_of_row(lua, types[0]), TableUse::parameters);
    } else {
        push_lazy_table(lua, holder->parameters_in(world), {}, TableUse::parameters);
    }
}

bool push_frame_field(Lua lua, std::string_view name) {
    const Frame& frame = vm_of(lua).frame;
    if (name == "tick" || name == "step") {
        const Reader& world = frame.world();
        lua_pushinteger(lua,
                        static_cast<lua_Integer>(name == "tick" ? world.tick() : world.step()));
    } else if (name == "elapsed") {
        lua_pushnumber(lua, std::chrono::duration<double>{frame.rule().elapsed()}.count());
    } else if (name == "entity") {
        push_entity(lua, frame.rule().entity());
    } else if (name == "params") {
        push_parameters(lua);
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

/// Looks up a method or a field of either kind of object. Its upvalues are the table of methods
/// and, if it is called as that table's `__index`, the object.
template <bool (*PushField)(Lua, std::string_view)>
int index_object(Lua lua) {
    if (!lua_isnone(lua, lua_upvalueindex(2))) {
        lua_copy(lua, lua_upvalueindex(2), 1);
    }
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

using MethodGroups = std::initializer_list<void (*)(Lua)>;

void push_methods(Lua lua, MethodGroups groups) {
    lua_newtable(lua);
    for (const auto add_methods : groups) {
        add_methods(lua);
    }
}

/// Replaces the value on top of the stack with a protected metatable that has it as its `__index`.
void make_metatable(Lua lua) {
    lua_newtable(lua);
    lua_insert(lua, -2);
    lua_setfield(lua, -2, "__index");
    lua_pushboolean(lua, 0);
    lua_setfield(lua, -2, "__metatable");
}

/// Pops an object that serves every call, and stores it in the registry. Its `__index` is a table,
/// so Lua finds its methods without calling a C function.
void keep_object(Lua lua, const void* key, lua_CFunction index, MethodGroups groups) {
    push_methods(lua, groups);
    lua_pushvalue(lua, -1);
    lua_pushvalue(lua, -3);
    lua_pushcclosure(lua, index, 2);
    make_metatable(lua);
    lua_setmetatable(lua, -2);
    make_metatable(lua);
    lua_setmetatable(lua, -2);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, key);
}

}  // namespace

void describe_objects(Lua lua) {
    ::new (lua_newuserdatauv(lua, sizeof(ObjectTag), 0)) ObjectTag{ObjectTag::context};
    keep_object(
        lua, &context_key, bound<index_object<push_frame_field>>,
        {add_reading_methods, add_random_methods, add_updating_methods, add_judging_methods});

    const MethodGroups set_methods{add_updating_methods, add_judging_methods};
    ::new (lua_newuserdatauv(lua, sizeof(SetHandle), 0)) SetHandle{};
    keep_object(lua, &first_set_key, bound<index_object<push_set_field>>, set_methods);
    push_methods(lua, set_methods);
    lua_pushcclosure(lua, bound<index_object<push_set_field>>, 1);
    make_metatable(lua);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &set_metatable_key);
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
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &context_key);
}

const Frame& check_frame(Lua lua) {
    if (test_object(lua, 1, ObjectTag::context) == nullptr) {
        throw Error{
            "this needs the context or the world first, as in ctx:get(...), with a colon, or in "
            "ledger.audit(ctx)"};
    }
    return vm_of(lua).frame;
}

void push_set(Lua lua, const BorrowedSet& set) {
    Vm& vm = vm_of(lua);
    if (vm.sets.empty()) {
        lua_rawgetp(lua, LUA_REGISTRYINDEX, &first_set_key);
    } else {
        ::new (lua_newuserdatauv(lua, sizeof(SetHandle), 0))
            SetHandle{.generation = vm.set_generation, .position = vm.sets.size()};
        lua_rawgetp(lua, LUA_REGISTRYINDEX, &set_metatable_key);
        lua_setmetatable(lua, -2);
    }
    vm.sets.push_back(set);
}

BorrowedSet* test_set(Lua lua) {
    const auto* handle = static_cast<const SetHandle*>(test_object(lua, 1, ObjectTag::set));
    if (handle == nullptr) {
        return nullptr;
    }
    Vm& vm = vm_of(lua);
    if (handle->generation == SetHandle::any_generation ? vm.sets.empty()
                                                        : handle->generation != vm.set_generation) {
        throw Error{"this set belongs to a call that is over"};
    }
    return &vm.sets[handle->position];
}

const Type& check_type(Lua lua, int at) {
    return vm_of(lua).type(check_text(lua, at));
}

Address check_row(Lua lua, int at) {
    const Type& type = check_type(lua, at + 1);
    if (type.kind() == Kind::table) {
        return Address::table(type, read_value(lua, at, type.key()));
    }
    const int place = lua_type(lua, at);
    if (place == LUA_TLIGHTUSERDATA) {
        return Address::component(type, check_entity(lua, at));
    }
    if (place != LUA_TTABLE) {
        return is_resource_marker(lua, at) ? Address::resource(type)
                                           : Address::component(type, check_entity(lua, at));
    }
    if (lua_getfield(lua, at, "if_alive") == LUA_TNIL) {
        throw Error{"expected an entity or takt.resource, but got a table"};
    }
    const Entity entity = lua_toboolean(lua, -1) != 0 ? check_entity(lua, -1) : Entity{};
    lua_pop(lua, 1);
    return Address::component(type, if_alive(entity));
}

}  // namespace takt::frontend
