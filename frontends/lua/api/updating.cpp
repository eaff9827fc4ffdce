// The methods that make updates: to an update set, to an acceptor's staged state, or, in the
// set-up, directly to the world, where each update is a separate host edit.

#include "lua/api/api.hpp"
#include "lua/values/lazy_table.hpp"

namespace takt::frontend {
namespace {

/// The steps charged for each set or update. This bounds the memory that they take outside Lua.
constexpr std::int64_t steps_in_an_update = 16;

/// Which rows an update may write, in an acceptor, where it takes effect at once.
struct Written {
    bool any = true;
    const Type* stored = nullptr;  ///< If set, it writes only rows of this type.

    static Written nothing() { return {false}; }
    static Written at(const Address& address) { return {true, &address.type()}; }
};

/// Makes a host edit. Its handlers may write any row.
std::unique_ptr<EditReport> edit_world(Lua lua, const std::function<void(UpdateSet&)>& fill) {
    Simulation& sim = *Frame::need(vm_of(lua).frame.sim,
                                   "the world is read-only here: make updates on ctx:propose()");
    auto report = std::make_unique<EditReport>(sim.edit([&](UpdateSet& set) {
        fill(set);
        copy_borrowed_rows(lua, nullptr);
    }));
    if (!report->accepted) {
        throw Error{"the edit was rejected: " + report->reason +
                    (report->detail.empty() ? "" : ": " + report->detail)};
    }
    return report;
}

/// Calls `fill` on the update set that argument 1 selects. Returns a report only for a host edit.
template <class Fill>
std::unique_ptr<EditReport> update(Lua lua, Written written, const Fill& fill) {
    vm_of(lua).spend(steps_in_an_update);
    if (const BorrowedSet* lent = test_set(lua)) {
        if (!lent->updates) {
            throw Error{"this set can no longer be added to"};
        }
        UpdateSet set = *lent->updates;
        fill(set);
    } else if (const Frame& frame = check_frame(lua); frame.staged != nullptr) {
        if (written.any) {
            copy_borrowed_rows(lua, written.stored);
        }
        fill(*frame.staged);
    } else {
        return edit_world(lua, std::cref(fill));
    }
    return nullptr;
}

/// Reads a row's address, followed by a field name if more than `after` arguments remain.
Address check_address(Lua lua, int after) {
    if (lua_gettop(lua) <= 3 + after) {
        return check_row(lua, 2);
    }
    return check_row(lua, 2).field(check_text(lua, 4));
}

Value operand_for(Lua lua, int at, const Address& address) {
    return read_value(lua, at, address.value_type());
}

template <void (UpdateSet::*Write)(const Address&, ValueView)>
int write_row(Lua lua) {
    const int last = lua_gettop(lua);
    luaL_argcheck(lua, last >= 4, 4, "value expected");
    const Address address = check_address(lua, 1);
    Value value{address.value_type()};
    if (last == 4 && value.kind() == Kind::record && lua_type(lua, 4) == LUA_TSTRING) {
        throw Error{"the value for field " + std::string{check_text(lua, 4)} + " is missing"};
    }
    read_value(lua, last, value.edit());
    update(lua, Written::at(address), [&](UpdateSet& set) { (set.*Write)(address, value); });
    return 0;
}

void give_row(const Script& script, UpdateSet& set, const Address& address, ValueView row) {
    const auto special = script.on_init.find(address.type().name());
    special == script.on_init.end() || address.role() != Role::component
        ? set.insert(address, row)
        : special->second(set, address.entity(), row);
}

int insert_row(Lua lua) {
    const Address address = check_row(lua, 2);
    const Value row = operand_for(lua, 4, address);
    update(lua, {}, [&](UpdateSet& set) { give_row(vm_of(lua).script(), set, address, row); });
    return 0;
}

template <void (UpdateSet::*Touch)(const Address&)>
int touch_row(Lua lua) {
    const Address address = check_address(lua, 0);
    update(lua, Written::at(address), [&](UpdateSet& set) { (set.*Touch)(address); });
    return 0;
}

int spawn_entity(Lua lua) {
    const bool named = lua_type(lua, 2) == LUA_TSTRING;
    const std::string_view name = named ? check_text(lua, 2) : "";
    const int components = named || lua_gettop(lua) > 2 ? 3 : 2;
    std::vector<Value> rows;
    if (!lua_isnoneornil(lua, components)) {
        luaL_checktype(lua, components, LUA_TTABLE);
        push_contents(lua, components);
        const int table = lua_gettop(lua);
        for (lua_Integer i = 1, count = push_sorted_keys(lua, table); i <= count;
             ++i, lua_pop(lua, 1)) {
            if (lua_rawgeti(lua, table + 1, i) != LUA_TSTRING) {
                throw Error{"spawn takes components by name, as in { Purse = { coins = 1 } }"};
            }
            const Type& type = check_type(lua, -1);
            lua_rawget(lua, table);
            rows.push_back(read_value(lua, -1, type));
        }
    }
    Entity entity;
    const auto edit = update(lua, {}, [&](UpdateSet& set) {
        entity = set.spawn(name);
        for (const Value& row : rows) {
            give_row(vm_of(lua).script(), set, Address::component(row.type(), entity), row);
        }
    });
    push_entity(lua, edit ? edit->spawned.front() : entity);
    return 1;
}

int destroy_entity(Lua lua) {
    const bool skips = lua_istable(lua, 2) && lua_getfield(lua, 2, "if_alive") != LUA_TNIL;
    const Entity entity = !skips                        ? check_entity(lua, 2)
                          : lua_toboolean(lua, -1) != 0 ? check_entity(lua, -1)
                                                        : Entity{};
    update(lua, {},
           [&](UpdateSet& set) { skips ? set.destroy(if_alive(entity)) : set.destroy(entity); });
    return 0;
}

int require_that(Lua lua) {
    const int count = lua_gettop(lua);
    if (count < 3 || lua_type(lua, count) != LUA_TSTRING) {
        throw Error{
            "require ends with the reason for a rejection, as in require(n > 0, \"too few\")"};
    }
    const std::string_view reason = check_text(lua, count);
    if (count == 3) {
        update(lua, Written::nothing(),
               [&](UpdateSet& set) { set.require(lua_toboolean(lua, 2) != 0, reason); });
        return 0;
    }
    constexpr std::array<const char*, 7> signs{"==", "~=", "<", "<=", ">", ">=", nullptr};
    const auto comparison =
        static_cast<Is>(luaL_checkoption(lua, count - 2, nullptr, signs.data()));
    const Address address = check_address(lua, 3);
    const Value value = operand_for(lua, count - 1, address);
    update(lua, Written::nothing(),
           [&](UpdateSet& set) { set.require(address, comparison, value, reason); });
    return 0;
}

int emit_event(Lua lua) {
    const Value event = read_value(lua, 3, check_type(lua, 2));
    update(lua, Written::nothing(), [&](UpdateSet& set) { set.emit(event); });
    return 0;
}

int apply_operation(Lua lua) {
    const Value operation = read_value(lua, 3, check_type(lua, 2));
    if (Staged* staged = test_set(lua) == nullptr ? check_frame(lua).staged : nullptr) {
        vm_of(lua).spend(steps_in_an_update);
        copy_borrowed_rows(lua, nullptr);
        push_value(lua, staged->apply(ValueView{operation}));
    } else {
        const auto edit = update(lua, {}, [&](UpdateSet& set) { set.apply(operation); });
        push_value(lua, edit ? ValueView{edit->result} : ValueView{});
    }
    return 1;
}

/// Returns to Lua either true and the result, or false, the reason and the code.
int try_operation(Lua lua) {
    const Value operation = read_value(lua, 3, check_type(lua, 2));
    Staged* const staged = Frame::need(test_set(lua) == nullptr ? check_frame(lua).staged : nullptr,
                                       "only an acceptor can try an operation");
    vm_of(lua).spend(steps_in_an_update);
    copy_borrowed_rows(lua, nullptr);
    const Attempt attempt = staged->try_apply(ValueView{operation});
    lua_pushboolean(lua, attempt ? 1 : 0);
    if (attempt) {
        push_value(lua, attempt.result());
        return 2;
    }
    push_value(lua, ValueView::of(std::string{attempt.reason()}));
    push_value(lua, ValueView::of(to_string(attempt.code())));
    return 3;
}

int prioritise(Lua lua) {
    const auto priority = read_value(lua, 2, type_of<std::int32_t>()).as<std::int32_t>();
    update(lua, Written::nothing(), [&](UpdateSet& set) { set.set_priority(priority); });
    return 0;
}

int propose_set(Lua lua) {
    Context& context = check_frame(lua).rule();
    vm_of(lua).spend(steps_in_an_update);
    push_set(lua, {context.propose(lua_isnone(lua, 2) ? context.entity() : check_entity(lua, 2))});
    return 1;
}

int edit_whole(Lua lua) {
    Frame::need(check_frame(lua).sim, "only a set-up can edit the world");
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    std::vector<BorrowedSet>& sets = vm_of(lua).sets;
    update(lua, {}, [&](UpdateSet& set) {
        const std::size_t position = sets.size();
        lua_pushvalue(lua, 2);
        push_set(lua, {set});
        const int status = lua_pcall(lua, 1, 0, 0);
        sets[position] = {};
        vm_of(lua).check_limits_after(status);
        if (status != LUA_OK) {
            lua_error(lua);
        }
    });
    return 0;
}

int submit_action(Lua lua) {
    Simulation& sim = *Frame::need(check_frame(lua).sim, "only a set-up can submit");
    const Value action = read_value(lua, 4, check_type(lua, 3));
    vm_of(lua).spend(steps_in_an_update);
    sim.submit(check_entity(lua, 2), action);
    return 0;
}

}  // namespace

void add_updating_methods(Lua lua) {
    set_functions(lua, {{"set", bound<write_row<&UpdateSet::set>>},
                        {"add", bound<write_row<&UpdateSet::add>>},
                        {"subtract", bound<write_row<&UpdateSet::subtract>>},
                        {"insert", bound<insert_row>},
                        {"remove", bound<touch_row<&UpdateSet::remove>>},
                        {"require_unchanged", bound<touch_row<&UpdateSet::require_unchanged>>},
                        {"spawn", bound<spawn_entity>},
                        {"destroy", bound<destroy_entity>},
                        {"require", bound<require_that>},
                        {"emit", bound<emit_event>},
                        {"apply", bound<apply_operation>},
                        {"try_apply", bound<try_operation>},
                        {"set_priority", bound<prioritise>},
                        {"propose", bound<propose_set>},
                        {"edit", bound<edit_whole>},
                        {"submit", bound<submit_action>}});
}

}  // namespace takt::frontend
