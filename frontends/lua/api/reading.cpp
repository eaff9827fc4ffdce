// The methods that read the world. They return copies of rows.

#include "lua/api/api.hpp"
#include "lua/values/lazy_table.hpp"

namespace takt::frontend {
namespace {

int get_row(Lua lua) {
    const Reader& world = check_frame(lua).world();
    const ValueView row = world.try_get(check_row(lua, 2));
    push_row(lua, row, check_type(lua, 3));
    return 1;
}

int has_row_at(Lua lua) {
    lua_pushboolean(lua, check_frame(lua).world().try_get(check_row(lua, 2)) ? 1 : 0);
    return 1;
}

int get_resource(Lua lua) {
    const Reader& world = check_frame(lua).world();
    const Type& type = check_type(lua, 2);
    push_row(lua, world.try_get(Address::resource(type)), type);
    return 1;
}

int count_rows(Lua lua) {
    const Reader& world = check_frame(lua).world();
    const Type type = lua_isnone(lua, 2) ? Type{} : check_type(lua, 2);
    const std::size_t count = !type                        ? world.entity_count()
                              : type.kind() == Kind::table ? world.table(type).size()
                                                           : world.count(type);
    lua_pushinteger(lua, static_cast<lua_Integer>(count));
    return 1;
}

int find_named(Lua lua) {
    push_entity(lua, check_frame(lua).world().find(check_text(lua, 2)));
    return 1;
}

int name_of_entity(Lua lua) {
    const std::string_view name = check_frame(lua).world().name_of(check_entity(lua, 2));
    name.empty() ? lua_pushnil(lua) : push_text(lua, name);
    return 1;
}

int is_alive(Lua lua) {
    lua_pushboolean(lua, check_frame(lua).world().alive(check_entity(lua, 2)) ? 1 : 0);
    return 1;
}

/// The iterator of `each`. Its upvalues are the entities, its position, and the component names.
int next_entity(Lua lua) {
    const Reader& world = vm_of(lua).frame.world();
    const auto* entities = static_cast<const Entity*>(lua_touserdata(lua, lua_upvalueindex(1)));
    const auto count =
        static_cast<std::size_t>(lua_rawlen(lua, lua_upvalueindex(1)) / sizeof(Entity));
    for (auto i = static_cast<std::size_t>(lua_tointeger(lua, lua_upvalueindex(2))); i != count;
         ++i) {
        lua_settop(lua, 0);
        luaL_checkstack(lua, Query::max_components + 2, nullptr);
        push_entity(lua, entities[i]);
        int column = 3;
        for (; !lua_isnone(lua, lua_upvalueindex(column)) && !lua_isnil(lua, -1); ++column) {
            const Type& type = check_type(lua, lua_upvalueindex(column));
            push_row(lua, world.try_get(Address::component(type, entities[i])), type);
        }
        if (!lua_isnil(lua, -1)) {
            lua_pushinteger(lua, static_cast<lua_Integer>(i) + 1);
            lua_replace(lua, lua_upvalueindex(2));
            return lua_gettop(lua);
        }
    }
    return 0;
}

int each_entity(Lua lua) {
    const Reader& world = check_frame(lua).world();
    const int columns = lua_gettop(lua) - 1;
    luaL_argcheck(lua, columns <= static_cast<int>(Query::max_components), 2, "over 32 components");
    for (int i = 2; i <= columns; ++i) {
        check_type(lua, i + 1);
    }
    const std::vector<Entity> entities = world.entities(check_type(lua, 2));
    vm_of(lua).spend(static_cast<std::int64_t>(entities.size() / 16));
    void* kept = lua_newuserdatauv(lua, entities.size() * sizeof(Entity), 0);
    std::uninitialized_copy(entities.begin(), entities.end(), static_cast<Entity*>(kept));
    lua_replace(lua, 1);
    lua_pushinteger(lua, 0);
    lua_insert(lua, 2);
    lua_pushcclosure(lua, bound<next_entity>, columns + 2);
    return 1;
}

/// The iterator of `rows`. Its upvalues are the table's name, the bounds, and a copy of the last
/// key. It seeks again on each call, so the table may be written between calls.
template <bool Forwards>
int next_row(Lua lua) {
    const Type& type = check_type(lua, lua_upvalueindex(1));
    const auto rows = vm_of(lua).frame.world().table(type);
    const auto key_in = [&](int upvalue) {
        const int at = lua_upvalueindex(upvalue);
        return lua_isnil(lua, at) ? Value{} : read_value(lua, at, type.key());
    };
    const Value low = key_in(2);
    const Value high = key_in(3);
    const Value last = key_in(4);
    auto row = rows.end();
    if constexpr (Forwards) {
        row = last ? rows.upper_bound(last) : low ? rows.lower_bound(low) : rows.begin();
    } else {
        row = std::prev(last ? rows.lower_bound(last) : high ? rows.lower_bound(high) : rows.end());
    }
    const auto is_below = [&](const Value& bound) { return comes_before((*row).key, bound); };
    if (row == rows.end() || (low && is_below(low)) || (high && !is_below(high))) {
        return 0;
    }
    push_value(lua, (*row).key);
    if (read_value(lua, -1, type.key()) != (*row).key) {
        throw Error{"a key of " + type.name() + " has more digits than Lua's numbers"};
    }
    lua_replace(lua, lua_upvalueindex(4));
    push_value(lua, (*row).key);
    push_row(lua, (*row).value, type);
    return 2;
}

template <bool Forwards>
int each_row(Lua lua) {
    static_cast<void>(check_frame(lua).world().table(check_type(lua, 2)));
    lua_settop(lua, 4);
    lua_pushnil(lua);
    lua_pushcclosure(lua, bound<next_row<Forwards>>, 4);
    return 1;
}

int unseen_events(Lua lua) {
    const Context& context = check_frame(lua).rule();
    const Type& type = check_type(lua, 2);
    std::vector<ValueView> events;
    try {
        events = context.events(type);
    } catch (const Error&) {
        throw Error{"this rule does not read " + type.name() +
                    ": list it in a system's option events"};
    }
    lua_newtable(lua);
    lua_Integer count = 0;
    for (const ValueView& event : events) {
        push_value(lua, event, for_the_call);
        lua_rawseti(lua, -2, ++count);
    }
    return 1;
}

int given_value(Lua lua) {
    Context& context = check_frame(lua).rule();
    push_value(lua, context.given(check_type(lua, 2)));
    return 1;
}

int derived_value(Lua lua) {
    const Reader& world = check_frame(lua).world();
    push_shared(lua, world.derived(vm_of(lua).script().view(check_text(lua, 2))));
    return 1;
}

int last_receipts(Lua lua) {
    const Context& context = check_frame(lua).rule();
    Receipts receipts;
    try {
        receipts = context.receipts();
    } catch (const Error&) {
        throw Error{"this rule keeps no receipts: give an agent the option receipts = true"};
    }
    lua_newtable(lua);
    lua_Integer count = 0;
    for (const AgentReceipt& receipt : receipts) {
        lua_newtable(lua);
        for (const auto& [name, value] : {std::pair{"accepted", ValueView::of(receipt.accepted)},
                                          {"code", ValueView::of(receipt.code)},
                                          {"reason", ValueView::of(receipt.reason)},
                                          {"result", receipt.result}}) {
            push_value(lua, value);
            lua_setfield(lua, -2, name);
        }
        lua_rawseti(lua, -2, ++count);
    }
    return 1;
}

}  // namespace

void add_reading_methods(Lua lua) {
    set_functions(lua, {{"get", bound<get_row>},
                        {"has", bound<has_row_at>},
                        {"resource", bound<get_resource>},
                        {"count", bound<count_rows>},
                        {"find", bound<find_named>},
                        {"name_of", bound<name_of_entity>},
                        {"alive", bound<is_alive>},
                        {"each", bound<each_entity>},
                        {"rows", bound<each_row<true>>},
                        {"rows_backwards", bound<each_row<false>>},
                        {"events", bound<unseen_events>},
                        {"given", bound<given_value>},
                        {"view", bound<derived_value>},
                        {"receipts", bound<last_receipts>}});
}

}  // namespace takt::frontend
