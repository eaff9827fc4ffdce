#include "script/model/lua_query.hpp"

#include "script/api/api.hpp"

namespace takt::detail {
namespace {

/// One component's places on the stack: its table, what the script is given, and its fields' names.
class RowTable {
public:
    RowTable(Lua lua, const ColumnUse& column, const Page* page, void* rows)
        : type_{info_of(column.type)},
          rewrites_{column.rewrites},
          page_{page},
          rows_{static_cast<std::byte*>(rows)} {
        luaL_checkstack(lua, static_cast<int>(type_.members.size()) + 3 * LUA_MINSTACK, nullptr);
        lua_createtable(lua, 0, static_cast<int>(type_.members.size()));
        table_ = lua_gettop(lua);
        refuse_other_fields(lua, type_);
        rewrites_ ? lua_pushvalue(lua, table_) : lua_newtable(lua);
        if (!rewrites_) {
            make_read_only(lua, table_ + 1, table_,
                           type_.name + ", which is only read: list it under writes");
        }
        for (const Member& field : type_.members) {
            push_text(lua, field.name);
        }
    }

    void push(Lua lua, std::uint32_t slot) const {
        if (!has(slot)) {
            return lua_pushnil(lua);
        }
        const std::byte* row = rows_ + page_->position(slot) * type_.size;
        int name = table_ + 2;
        for (const Member& field : type_.members) {
            lua_pushvalue(lua, name++);
            push_value(lua, *field.type, row + field.offset);
            lua_rawset(lua, table_);
        }
        lua_pushvalue(lua, table_ + 1);
    }

    void read_back(Lua lua, std::uint32_t slot) const {
        if (!rewrites_ || !has(slot)) {
            return;
        }
        std::byte* row = rows_ + page_->position(slot) * type_.size;
        int name = table_ + 2;
        for (const Member& field : type_.members) {
            lua_pushvalue(lua, name++);
            if (lua_rawget(lua, table_) == LUA_TNUMBER && field.type->kind == Kind::f64) {
                *reinterpret_cast<double*>(row + field.offset) = lua_tonumber(lua, -1);
                lua_pop(lua, 1);
                continue;
            }
            try {
                read_value(lua, -1, *field.type, row + field.offset);
            } catch (const Error& error) {
                throw Error{type_.name + '.' + field.name + ": " + error.what()};
            }
            lua_pop(lua, 1);
        }
    }

private:
    [[nodiscard]] bool has(std::uint32_t slot) const {
        return page_ != nullptr && page_->has(slot);
    }

    const TypeInfo& type_;
    bool rewrites_;
    const Page* page_;
    std::byte* rows_;
    int table_ = 0;
};

/// An agent returns each action as its type's name and its fields.
void act_on_results(Lua lua, int first, Context& context) {
    const int last = lua_gettop(lua);
    luaL_checkstack(lua, LUA_MINSTACK, nullptr);
    for (int at = first; at <= last && !lua_isnil(lua, at); at += 2) {
        if (lua_type(lua, at) != LUA_TSTRING) {
            throw Error{"an agent returns an action's name and then its fields, or nothing"};
        }
        const Type& action = check_type(lua, at);
        const Rule& agent = ContextAccess::rule(context);
        if (!agent.any_action && std::ranges::count(agent.actions, action) == 0) {
            throw Error{"the agent returned " + action.name() + ": add it to the option actions"};
        }
        ContextAccess::act(context, read_value(lua, at + 1, action));
    }
}

}  // namespace

void LuaQuery::run(const void* callable, Batch& batch, Context& context) {
    const auto& self = *static_cast<const LuaQuery*>(callable);
    const Rule& rule = ContextAccess::rule(context);
    batch.failed_slot = batch.matches.any() ? batch.matches.first() : 0;
    self.script->enter(Frame::of(context), [&](Vm& vm, Lua lua) {
        vm.push_function(self.function);
        push_frame(lua);
        std::vector<RowTable> tables;
        for (std::size_t i = 0; i != self.taken; ++i) {
            tables.emplace_back(lua, rule.columns[i], batch.pages[i], batch.rows[i]);
        }
        const int top = lua_gettop(lua);
        const int arguments = static_cast<int>(self.taken) + (self.takes_entity ? 2 : 0);
        const int results = rule.kind == RuleKind::agent ? LUA_MULTRET : 0;
        batch.matches.for_each([&](std::uint32_t slot) {
            const Entity entity = entity_at(batch.first, slot, batch.generations);
            batch.failed_slot = slot;
            ContextAccess::enter(context, entity);
            vm.begin_call(Budget::for_one);
            lua_pushvalue(lua, 1);
            for (const RowTable& table : tables) {
                table.push(lua, slot);
            }
            if (self.takes_entity) {
                push_entity(lua, entity);
                lua_pushvalue(lua, 2);
            }
            lua_call(lua, arguments, results);
            if (results != 0) {
                act_on_results(lua, top + 1, context);
            }
            for (const RowTable& table : tables) {
                table.read_back(lua, slot);
            }
            lua_settop(lua, top);
            vm.end_call();
        });
    });
}

}  // namespace takt::detail
