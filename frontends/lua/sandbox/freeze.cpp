// Makes a loaded script read-only, so that one call cannot leave state behind for the next.

#include "lua/sandbox/sandbox.hpp"
#include "lua/values/lazy_table.hpp"

namespace takt::frontend {
namespace {

/// Under this key, the metatable of a read-only table holds its contents.
constexpr lua_Integer contents_key = 1;

/// If the table at `at` is a read-only proxy, pushes its contents and returns true.
bool push_protected_contents(Lua lua, int at) {
    if (lua_getmetatable(lua, at) == 0) {
        return false;
    }
    const bool found = lua_rawgeti(lua, -1, contents_key) == LUA_TTABLE;
    lua_replace(lua, -2);
    lua_pop(lua, found ? 0 : 1);
    return found;
}

int refuse_write(Lua lua) {
    const std::string key{push_repeatable_text(lua, 2)};
    throw Error{"cannot set " + key + " in " + std::string{check_text(lua, lua_upvalueindex(1))}};
}

int length_of_contents(Lua lua) {
    push_contents(lua, 1);
    lua_pushinteger(lua, static_cast<lua_Integer>(lua_rawlen(lua, -1)));
    return 1;
}

/// Calls a script's `__index` with the read-only proxy, so it never gets the writable contents.
int index_through_proxy(Lua lua) {
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_pushvalue(lua, lua_upvalueindex(2));
    lua_pushvalue(lua, 2);
    lua_call(lua, 2, 1);
    return 1;
}

void inherit_metamethods(Lua lua, int proxy, int contents, int old) {
    const int metatable = lua_gettop(lua);
    for (const char* name : metamethods) {
        lua_getfield(lua, old, name) == LUA_TNIL ? lua_pop(lua, 1)
                                                 : lua_setfield(lua, metatable, name);
    }
    lua_newtable(lua);
    if (lua_getfield(lua, old, "__index") == LUA_TFUNCTION) {
        lua_pushvalue(lua, proxy);
        lua_pushcclosure(lua, index_through_proxy, 2);
    }
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, contents);
}

/// Freezes reachable tables in a fixed order, since scripts can read a table's name from errors.
class Freezer {
public:
    Freezer(Lua lua, const std::set<std::string>& assigned) : lua_{lua}, assigned_{assigned} {
        lua_newtable(lua);
        queue_ = lua_gettop(lua);
    }

    /// Pops the value on top of the stack, and queues it if it is an unvisited table or function.
    void reach(std::string name) {
        const int type = lua_type(lua_, -1);
        if ((type == LUA_TTABLE || type == LUA_TFUNCTION) &&
            seen_.insert(lua_topointer(lua_, -1)).second) {
            names_.push_back(name.size() > 100 ? "a table" : std::move(name));
            lua_rawseti(lua_, queue_, static_cast<lua_Integer>(names_.size()));
        } else {
            lua_pop(lua_, 1);
        }
    }

    WatchedUpvalues run() {
        for (std::size_t i = 0; i != names_.size(); ++i) {
            const std::string name = names_[i];
            lua_rawgeti(lua_, queue_, static_cast<lua_Integer>(i) + 1) == LUA_TTABLE
                ? table(name)
                : function(name);
            lua_settop(lua_, queue_);
        }
        return std::move(watched_);
    }

private:
    void function(const std::string& name) {
        const int closure = lua_gettop(lua_);
        for (int number = 1; const char* variable = lua_getupvalue(lua_, closure, number);
             ++number) {
            // Takt's own C closures hold only functions and numbers. Any other C closure holds an
            // iterator's position.
            if (lua_iscfunction(lua_, closure) != 0 && !lua_isfunction(lua_, -1) &&
                lua_type(lua_, -1) != LUA_TNUMBER) {
                throw Error{name +
                            " is an iterator, which would keep state: make it where it is used"};
            }
            reach(variable);
            if (assigned_.contains(variable) &&
                upvalues_.insert(lua_upvalueid(lua_, closure, number)).second) {
                watched_.add(lua_, number, variable);
            }
        }
    }

    void table(const std::string& name) {
        const int proxy = lua_gettop(lua_);
        const lua_Integer count = push_sorted_keys(lua_, proxy, true);
        for (lua_Integer i = 1; i <= count; ++i) {
            const bool is_word = lua_rawgeti(lua_, proxy + 1, i) == LUA_TSTRING;
            const std::string key{push_repeatable_text(lua_, -1)};
            lua_pop(lua_, 1);
            lua_rawget(lua_, proxy);
            reach(name.empty() ? key : name + (is_word ? '.' + key : '[' + key + ']'));
        }
        for (const char* method : metamethods) {
            if (luaL_getmetafield(lua_, proxy, method) != LUA_TNIL) {
                reach("the metatable of " + name);
            }
        }
        lua_newtable(lua_);
        const int contents = lua_gettop(lua_);
        for (lua_pushnil(lua_); lua_next(lua_, proxy) != 0;) {
            for (const int copy : {-2, -1}) {
                lua_pushvalue(lua_, copy);
                reach("a table");
            }
            lua_pushvalue(lua_, -2);
            lua_insert(lua_, -2);
            lua_rawset(lua_, contents);
            lua_pushvalue(lua_, -1);
            lua_pushnil(lua_);
            lua_rawset(lua_, proxy);
        }
        make_read_only(lua_, proxy, contents,
                       (name.empty() ? "the globals" : name) +
                           " once the script has loaded: keep state in the world, or in a local");
    }

    Lua lua_;
    const std::set<std::string>& assigned_;
    int queue_ = 0;
    std::vector<std::string> names_;
    std::set<const void*> seen_;
    std::set<const void*> upvalues_;
    WatchedUpvalues watched_;
};

}  // namespace

void make_read_only(Lua lua, int at, int contents, std::string_view name) {
    const int top = lua_gettop(lua);
    const bool has_old = lua_getmetatable(lua, at) != 0;
    lua_newtable(lua);
    set_functions(lua, {{"__len", length_of_contents}});
    lua_pushboolean(lua, 0);
    lua_setfield(lua, -2, "__metatable");
    if (has_old) {
        inherit_metamethods(lua, at, contents, top + 1);
    }
    lua_pushvalue(lua, contents);
    lua_rawseti(lua, -2, contents_key);
    lua_pushvalue(lua, contents);
    lua_setfield(lua, -2, "__index");
    push_text(lua, name);
    lua_pushcclosure(lua, bound<refuse_write>, 1);
    lua_setfield(lua, -2, "__newindex");
    lua_setmetatable(lua, at);
    lua_settop(lua, top);
}

void push_contents(Lua lua, int at) {
    at = lua_absindex(lua, at);
    if (is_lazy_table(lua, at)) {
        push_lazy_contents(lua, at, Entries::read);
    } else if (!push_protected_contents(lua, at)) {
        lua_pushvalue(lua, at);
    }
}

bool is_read_only(Lua lua, int at) {
    const bool found = push_protected_contents(lua, at);
    lua_pop(lua, found ? 1 : 0);
    return found;
}

void WatchedUpvalues::add(Lua lua, int number, std::string name) {
    lua_getupvalue(lua, -1, number);
    const int value = luaL_ref(lua, LUA_REGISTRYINDEX);
    lua_pushvalue(lua, -1);
    all_.push_back({luaL_ref(lua, LUA_REGISTRYINDEX), number, value, std::move(name)});
}

// Every upvalue is restored even if it looks unchanged, since 1 equals 1.0 and NaN equals nothing.
std::string WatchedUpvalues::restore(Lua lua) const {
    std::string changed;
    for (const Watched& each : all_) {
        lua_rawgeti(lua, LUA_REGISTRYINDEX, each.closure);
        lua_getupvalue(lua, -1, each.number);
        each.value == LUA_REFNIL ? lua_pushnil(lua)
                                 : void(lua_rawgeti(lua, LUA_REGISTRYINDEX, each.value));
        if (changed.empty() && lua_rawequal(lua, -1, -2) == 0 && lua_rawequal(lua, -1, -1) != 0) {
            changed = each.name;
        }
        lua_setupvalue(lua, -3, each.number);
        lua_pop(lua, 2);
    }
    return changed;
}

WatchedUpvalues freeze(Lua lua, int roots, const std::set<std::string>& assigned) {
    Freezer freezer{lua, assigned};
    lua_pushglobaltable(lua);
    freezer.reach("");
    lua_pushliteral(lua, "");
    luaL_getmetafield(lua, -1, "__index");
    lua_remove(lua, -2);
    freezer.reach("string");
    for (lua_Integer i = 1; lua_rawgeti(lua, roots, i) != LUA_TNIL; ++i) {
        freezer.reach("a rule");
    }
    lua_pop(lua, 1);
    return freezer.run();
}

}  // namespace takt::frontend
