#include "lua/model/lua_query.hpp"

#include "lua/api/api.hpp"
#include "lua/values/lazy_table.hpp"

namespace takt::frontend {
namespace {

/// New values for the fields of rewritten rows. A lazy table may still read from such a field.
using PendingWrites = std::vector<std::pair<ValueRef, Value>>;

/// One component's stack slots: a table that is reused for each row, that table or its read-only
/// proxy, the lazy table that replaces them for a row that needs one, and the names of the fields.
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
                           read_only_name(column.type, TableUse::only_read));
        }
        lua_pushnil(lua);
        for (const LuaQuery::Part& field : column.fields) {
            push_text(lua, field.name);
        }
    }

    /// `row` is null if the entity lacks an optional component.
    void push(Lua lua, const void* row) {
        row_ = static_cast<std::byte*>(const_cast<void*>(row));
        is_lazy_ = false;
        if (row == nullptr) {
            return lua_pushnil(lua);
        }
        int name = table_ + first_name;
        for (const LuaQuery::Part& field : column_.fields) {
            const ValueView value{field.type, row_ + field.offset};
            if (field.kind > Kind::f64 && is_read_on_demand(lua, value, for_the_call)) {
                return push_lazily(lua);
            }
            lua_pushvalue(lua, name++);
            push_value(lua, value, for_the_call);
            lua_rawset(lua, table_);
        }
        lua_pushvalue(lua, table_ + 1);
    }

    /// Copies the table back to the row that was last pushed, if the query rewrites it. Leaves what
    /// it reads on the stack.
    void read_back(Lua lua, PendingWrites& pending) const {
        if (!column_.rewrites || row_ == nullptr) {
            return;
        }
        if (is_lazy_) {
            push_lazy_contents(lua, table_ + 2, Entries::lossless);
        }
        const int table = is_lazy_ ? lua_gettop(lua) : table_;
        int name = table_ + first_name;
        for (const LuaQuery::Part& field : column_.fields) {
            lua_pushvalue(lua, name++);
            if (lua_rawget(lua, table) == LUA_TNUMBER && field.kind == Kind::f64) {
                *reinterpret_cast<double*>(row_ + field.offset) = lua_tonumber(lua, -1);
            } else {
                read_field(lua, field, pending);
            }
        }
    }

private:
    static constexpr int first_name = 3;

    void push_lazily(Lua lua) {
        is_lazy_ = true;
        push_lazy_table(lua, {column_.type, row_}, for_the_call,
                        column_.rewrites ? TableUse::rewritten : TableUse::only_read);
        lua_copy(lua, -1, table_ + 2);
    }

    /// Reads the value on top of the stack.
    void read_field(Lua lua, const LuaQuery::Part& field, PendingWrites& pending) const {
        const ValueRef target{field.type, row_ + field.offset};
        try {
            if (vm_of(lua).lazy_tables == 0) {
                read_value(lua, -1, target);
            } else if (source_of(lua, -1).data() != target.data() ||
                       source_of(lua, -1).type() != field.type || !is_unchanged(lua, -1)) {
                pending.emplace_back(target, read_value(lua, -1, field.type));
            }
        } catch (const Error& error) {
            throw Error{column_.type.name() + '.' + field.name + ": " + error.what()};
        }
    }

    const LuaQuery::Column& column_;
    std::byte* row_ = nullptr;
    int table_ = 0;
    bool is_lazy_ = false;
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
        fields.push_back({field.name, field.type, field.type.kind(), type.offset_of(field.name)});
    }
}

void LuaQuery::operator()(Context& context, QueryBatch& batch) const {
    script->enter(Frame::of(context), [&](Vm& vm, Lua lua) {
        vm.push_function(function);
        push_frame(lua);
        std::vector<RowTable> tables;
        int slots = 3 * LUA_MINSTACK;
        for (const Column& column : columns) {
            tables.emplace_back(lua, column);
            slots += static_cast<int>(column.fields.size()) + 2;
        }
        luaL_checkstack(lua, slots, nullptr);
        PendingWrites pending;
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
                lua_settop(lua, top);
            }
            for (const RowTable& table : tables) {
                table.read_back(lua, pending);
            }
            for (const auto& [target, value] : pending) {
                target.assign(value);
            }
            pending.clear();
            lua_settop(lua, top);
            vm.end_call();
        }
    });
}

}  // namespace takt::frontend
