// The methods by which resolvers, acceptors and constraints inspect, alter or reject an update set.

#include "lua/api/api.hpp"

namespace takt::frontend {
namespace {

/// Returns the update set that a resolver was given, or that a constraint is checking.
const Proposal& check_proposal(Lua lua) {
    const char* const otherwise = "only a resolver or a constraint can look into a set";
    const BorrowedSet* lent = test_set(lua);
    return lent != nullptr ? *Frame::need(lent->proposal, otherwise)
                           : Frame::need(check_frame(lua).check, otherwise)->set();
}

Proposal& check_resolvable(Lua lua) {
    const BorrowedSet* lent = test_set(lua);
    return *Frame::need(lent == nullptr ? nullptr : lent->resolvable,
                        "only a resolver can alter a set");
}

Check& check_constraint(Lua lua) {
    return *Frame::need(check_frame(lua).check, "only a constraint can do this");
}

/// Returns the update that argument 2 selects: a 1-based position, or a type's first operation.
Update check_update(Lua lua) {
    const Type type = lua_type(lua, 2) == LUA_TSTRING ? check_type(lua, 2) : Type{};
    lua_Integer left = type ? 0 : luaL_checkinteger(lua, 2);
    for (const Update update : check_proposal(lua).updates()) {
        if (type ? update.verb() == Verb::apply && update.type() == type
                 : left > 0 && --left == 0) {
            return update;
        }
    }
    throw Error{"the set has no such update"};
}

int first_operation(Lua lua) {
    push_value(lua, check_proposal(lua).operation(check_type(lua, 2)));
    return 1;
}

int list_updates(Lua lua) {
    constexpr std::array verbs{
        "add",     "subtract",          "set",  "insert", "remove", "spawn", "destroy",
        "require", "require_unchanged", "emit", "apply"};
    const Proposal& set = check_proposal(lua);
    lua_newtable(lua);
    lua_Integer count = 0;
    for (const Update update : set.updates()) {
        const auto put = [&](const char* name, ValueView value) {
            push_value(lua, value);
            lua_setfield(lua, -2, name);
        };
        const auto put_text = [&](const char* name, const std::string& text) {
            put(name, text.empty() ? ValueView{} : ValueView::of(text));
        };
        const std::optional<Address> address = update.address();
        lua_newtable(lua);
        put_text("verb", verbs.at(static_cast<std::size_t>(update.verb())));
        put_text("type", update.type() ? update.type().name() : "");
        put_text("field", std::string{address ? address->field() : ""});
        put("entity", ValueView::of(update.entity()));
        put("key", address ? address->key() : ValueView{});
        put("value", update.value());
        lua_rawseti(lua, -2, ++count);
    }
    return 1;
}

int replace_update(Lua lua) {
    const Update update = check_update(lua);
    Value value{update.value()};
    read_value(lua, 3, value.edit());
    check_resolvable(lua).replace(update, value);
    return 0;
}

int erase_update(Lua lua) {
    check_resolvable(lua).erase(check_update(lua));
    return 0;
}

int drop_set(Lua lua) {
    check_resolvable(lua).drop(check_text(lua, 2));
    return 0;
}

int join_sets(Lua lua) {
    Proposal& set = check_resolvable(lua);
    lua_remove(lua, 1);
    set.join(check_resolvable(lua));
    return 0;
}

int reject_set(Lua lua) {
    const Frame& frame = check_frame(lua);
    const std::string_view reason = check_text(lua, 2);
    frame.check != nullptr
        ? frame.check->reject(reason)
        : Frame::need(frame.staged, "only an acceptor or a constraint can reject")->reject(reason);
    return 0;
}

int raise_event(Lua lua) {
    check_constraint(lua).raise(read_value(lua, 3, check_type(lua, 2)));
    return 0;
}

int row_in_snapshot(Lua lua) {
    push_value(lua, check_constraint(lua).snapshot().try_get(check_row(lua, 2)), for_the_call);
    return 1;
}

int list_written(Lua lua) {
    const Check& check = check_constraint(lua);
    const Type& type = check_type(lua, 2);
    const bool keyed = type.kind() == Kind::table;
    lua_newtable(lua);
    lua_Integer count = 0;
    for (const Address& row : check.written(type, keyed ? Role::table : Role::component)) {
        keyed ? push_value(lua, row.key()) : push_entity(lua, row.entity());
        lua_rawseti(lua, -2, ++count);
    }
    return 1;
}

}  // namespace

void add_judging_methods(Lua lua) {
    set_functions(lua, {{"operation", bound<first_operation>},
                        {"updates", bound<list_updates>},
                        {"replace", bound<replace_update>},
                        {"erase", bound<erase_update>},
                        {"drop", bound<drop_set>},
                        {"join", bound<join_sets>},
                        {"reject", bound<reject_set>},
                        {"raise", bound<raise_event>},
                        {"before", bound<row_in_snapshot>},
                        {"written", bound<list_written>}});
}

}  // namespace takt::frontend
