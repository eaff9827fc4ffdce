#include "lua/model/lua_query.hpp"

#include "lua/api/api.hpp"

namespace takt::frontend {
namespace {

/// One component's stack slots: its table, the table or proxy given to the script, and field names.
class RowTable {
public:
    RowTable(Lua lua, const LuaQuery::Column& column) : column_{column} {
        const auto fields = static_cast<int>(column.fields.size());
        luaL_checkstack(lua, fields + 3 * LUA_MINSTACK, nullptr);
        lua_createtable(lua, 0, fields);
        table_ = lua_gettop(lua);
        refuse_other_fields(lua, column.type);
        column.rewrites ? lua_pushvalue(lua, table_) : lua_newtable(lua);
        if (!column.rewrites) {
            make_read_only(lua, table_ + 1, table_,
                           column.type.name() + ", which is only read: list it under writes");
        }
        for (const auto& [field, offset] : column.fields) {
            push_text(lua, field.name);
        }
    }

    /// `row` is null if the entity lacks an optional component.
    void push(Lua lua, const void* row) {
        row_ = static_cast<std::byte*>(const_cast<void*>(row));
        if (row == nullptr) {
            return lua_pushnil(lua);
        }
        int name = table_ + 2;
        for (const auto& [field, offset] : column_.fields) {
            lua_pushvalue(lua, name++);
            push_value(lua, {field.type, row_ + offset});
            lua_rawset(lua, table_);
        }
        lua_pushvalue(lua, table_ + 1);
    }

    /// Copies the table back to the row that was last pushed, if the query rewrites it.
    void read_back(Lua lua) const {
        if (!column_.rewrites || row_ == nullptr) {
            return;
        }
        int name = table_ + 2;
        for (const auto& [field, offset] : column_.fields) {
            lua_pushvalue(lua, name++);
            if (lua_rawget(lua, table_) == LUA_TNUMBER && field.type.kind() == Kind::f64) {
                *reinterpret_cast<double*>(row_ + offset) = lua_tonumber(lua, -1);
                lua_pop(lua, 1);
                continue;
            }
            try {
                read_value(lua, -1, ValueRef{field.type, row_ + offset});
            } catch (const Error& error) {
                throw Error{column_.type.name() + '.' + field.name + ": " + error.what()};
            }
            lua_pop(lua, 1);
        }
    }

private:
    const LuaQuery::Column& column_;
    std::byte* row_ = nullptr;
    int table_ = 0;
};

/// Submits the actions that an agent returned, each as a type name followed by its fields.
void act_on_results(Lua lua, int first, const LuaQuery& agent, Context& context) {
    const int last = lua_gettop(lua);
    luaL_checkstack(lua, LUA_MINSTACK, nullptr);
    for (int at = first; at <= last && !lua_isnil(lua, at); at += 2) {
        if (lua_type(lua, at) != LUA_TSTRING) {
            throw Error{"an agent returns an action's name and then its fields, or nothing"};
        }
        const Type& action = check_type(lua, at);

        if (agent.actions && std::ranges::count(*agent.actions, action) == 0) {
            throw Error{"the agent returned " + action.name() + ": add it to the option actions"};
        }
        context.act(read_value(lua, at + 1, action));
    }
}

}  // namespace

LuaQuery::Column::Column(Type component, bool is_rewritten)
    : type{std::move(component)}, rewrites{is_rewritten} {
    for (const Field& field : type.kind() == Kind::record ? type.fields() : std::vector<Field>{}) {
        fields.emplace_back(field, type.offset_of(field.name));
    }
}

void LuaQuery::operator()(Context& context, QueryBatch& batch) const {
    script->enter(Frame::of(context), [&](Vm& vm, Lua lua) {
        vm.push_function(function);
        push_frame(lua);
        std::vector<RowTable> tables;
        for (const Column& column : columns) {
            tables.emplace_back(lua, column);
        }
        const int top = lua_gettop(lua);
        const int arguments = static_cast<int>(columns.size()) + (takes_entity ? 2 : 0);
        for (std::size_t i = 0; i != batch.size(); ++i) {
            batch.enter(i);
            vm.begin_call(Budget::for_one);
            lua_pushvalue(lua, 1);
            std::size_t column = 0;
            for (RowTable& table : tables) {
                table.push(lua, batch.row(column++, i).data());
            }
            if (takes_entity) {
                push_entity(lua, context.entity());
                lua_pushvalue(lua, 2);
            }
            lua_call(lua, arguments, is_agent ? LUA_MULTRET : 0);
            if (is_agent) {
                act_on_results(lua, top + 1, *this, context);
            }
            for (const RowTable& table : tables) {
                table.read_back(lua);
            }
            lua_settop(lua, top);
            vm.end_call();
        }
    });
}

}  // namespace takt::frontend
