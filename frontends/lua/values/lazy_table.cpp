#include "lua/values/lazy_table.hpp"

#include "lua/vm.hpp"

namespace takt::frontend {
namespace {

using Owner = std::shared_ptr<const Value>;

/// The userdata behind one lazy table.
struct Source {
    /// The user values. The overlay is a table of what the script has set, and of the nested tables
    /// that it has read. A key that the script has removed maps to the source itself.
    enum UserValue : std::uint8_t { overlay = 1, owner = 2 };

    ValueView value;
    std::uint64_t call = 0;
    Lifetime lifetime;
    TableUse use = TableUse::copy;
    bool has_overlay = false;
    bool was_set = false;
    lua_Integer length = 0;  ///< The last result of `#`.
};

// The addresses of these are keys: in a lazy table for the first, and in the registry for the rest.
constexpr char source_key = 0;
constexpr char metatable_key = 0;
constexpr char owner_metatable_key = 0;
constexpr char borrowers_key = 0;

/// Pushes the source of a lazy table and returns it. For another table, pushes nil.
Source* push_source(Lua lua, int table) {
    lua_rawgetp(lua, table, &source_key);
    auto* source = static_cast<Source*>(lua_touserdata(lua, -1));
    if (source != nullptr && source->call != vm_of(lua).call_number()) {
        throw Error{"this row belongs to a call that is over"};
    }
    return source;
}

std::optional<std::size_t> position_in_map(Lua lua, int key, ValueView map) {
    Value wanted{map.key_at(0)};
    const Kind kind = wanted.kind();
    int is_whole = 0;
    const lua_Integer whole = lua_tointegerx(lua, key, &is_whole);
    const int type = lua_type(lua, key);
    if (kind == Kind::enumeration) {
        for (std::size_t i = 0; type == LUA_TSTRING && i != map.size(); ++i) {
            if (to_string(map.key_at(i)) == check_text(lua, key)) {
                return i;
            }
        }
        return std::nullopt;
    }
    if (is_integer(kind)) {
        const Int128 units = kind == Kind::u64 ? Int128{static_cast<std::uint64_t>(whole)} : whole;
        if (type != LUA_TNUMBER || is_whole == 0 || !wanted.edit().set_units(units)) {
            return std::nullopt;
        }
    } else if (type == (kind == Kind::string   ? LUA_TSTRING
                        : kind == Kind::entity ? LUA_TLIGHTUSERDATA
                                               : LUA_TBOOLEAN)) {
        read_value(lua, key, wanted.edit());
    } else {
        return std::nullopt;
    }
    std::size_t low = 0;
    for (std::size_t high = map.size(); low != high;) {
        const std::size_t middle = (low + high) / 2;
        comes_before(map.key_at(middle), wanted) ? low = middle + 1 : high = middle;
    }
    return low != map.size() && map.key_at(low) == wanted ? std::optional{low} : std::nullopt;
}

/// Returns the position of the child that has the Lua key at `key`, if there is one.
std::optional<std::size_t> position_of(Lua lua, int key, ValueView whole) {
    const std::size_t count = whole.size();
    if (whole.kind() == Kind::map) {
        return position_in_map(lua, key, whole);
    }
    if (whole.kind() == Kind::array || whole.kind() == Kind::vector) {
        const lua_Integer number = lua_type(lua, key) == LUA_TNUMBER ? lua_tointeger(lua, key) : 0;
        const std::size_t position = static_cast<std::size_t>(number) - 1;
        return position < count ? std::optional{position} : std::nullopt;
    }
    if (lua_type(lua, key) == LUA_TSTRING) {
        const std::string_view name = check_text(lua, key);
        for (std::size_t i = 0; i != count; ++i) {
            if (whole.name_at(i) == name) {
                return i;
            }
        }
    }
    return std::nullopt;
}

/// A lazy table whose source is on the stack.
class LazyTable {
public:
    LazyTable(Lua lua, int table) : lua_{lua}, source_{push_source(lua, table)} {
        luaL_argexpected(lua, source_ != nullptr, table, "row");
        at_ = lua_gettop(lua);
    }

    [[nodiscard]] Source& source() const { return *source_; }

    /// Pushes the entry for the key at the absolute index `key`, or nil.
    void get(int key) const {
        if (push_from_overlay(key)) {
            return;
        }
        if (const std::optional<std::size_t> position = position_of(lua_, key, source_->value)) {
            return read_child(key, *position);
        }
        check_field(key);
        lua_pushnil(lua_);
    }

    /// Sets the entry for the key at `key` to the value at `value`.
    void set(int key, int value) const {
        if (source_->use > TableUse::rewritten) {
            throw Error{"cannot set " + std::string{push_repeatable_text(lua_, key)} + " in " +
                        read_only_name(source_->value.type(), source_->use)};
        }
        check_field(key);
        source_->was_set = true;
        store(key, lua_isnil(lua_, value) ? at_ : value);
    }

    /// Returns a border, as `#` does.
    [[nodiscard]] lua_Integer length() const {
        lua_Integer& length = source_->length;
        while (length != 0 && !has(length)) {
            --length;
        }
        while (has(length + 1)) {
            ++length;
        }
        return length;
    }

    void push_contents(Entries entries) const {
        const ValueView whole = source_->value;
        vm_of(lua_).spend(static_cast<std::int64_t>(whole.size() / 4));
        lua_newtable(lua_);
        const int contents = lua_gettop(lua_);
        for (std::size_t i = 0; i != whole.size(); ++i) {
            push_child_key(lua_, whole, i);
            if (!push_from_overlay(contents + 1)) {
                push_unset_entry(contents + 1, i, entries);
            }
            lua_rawset(lua_, contents);
        }
        for_each_in_overlay([&](int key, int value) {
            lua_pushvalue(lua_, key);
            lua_rawequal(lua_, value, at_) != 0 ? lua_pushnil(lua_) : lua_pushvalue(lua_, value);
            lua_rawset(lua_, contents);
        });
    }

    [[nodiscard]] bool is_unchanged() const {
        bool same = !source_->was_set;
        for_each_in_overlay([&](int key, int value) {
            if (same && is_lazy_table(lua_, value)) {
                same = frontend::is_unchanged(lua_, value);
            } else if (same) {
                const ValueView child =
                    source_->value.at(position_of(lua_, key, source_->value).value_or(0));
                same = equals(value, child);
            }
        });
        return same;
    }

private:
    // A table that cannot be read as the child has changed. Reading its whole row reports the
    // place.
    [[nodiscard]] bool equals(int table, ValueView child) const {
        const int top = lua_gettop(lua_);
        try {
            return read_value(lua_, table, child.type()) == child;
        } catch (const Error&) {
            lua_settop(lua_, top);
            return false;
        }
    }

    void check_field(int key) const {
        if (source_->use != TableUse::copy) {
            static_cast<void>(source_->value[check_text(lua_, key)]);
        }
    }

    /// If the overlay has the key, pushes its value and returns true.
    [[nodiscard]] bool push_from_overlay(int key) const {
        if (!source_->has_overlay) {
            return false;
        }
        lua_getiuservalue(lua_, at_, Source::overlay);
        lua_pushvalue(lua_, key);
        const bool found = lua_rawget(lua_, -2) != LUA_TNIL;
        if (lua_rawequal(lua_, -1, at_) != 0) {
            lua_pushnil(lua_);
            lua_replace(lua_, -2);
        }
        lua_replace(lua_, -2);
        lua_pop(lua_, found ? 0 : 1);
        return found;
    }

    void store(int key, int value) const {
        if (!std::exchange(source_->has_overlay, true)) {
            lua_newtable(lua_);
            lua_setiuservalue(lua_, at_, Source::overlay);
        }
        lua_getiuservalue(lua_, at_, Source::overlay);
        lua_pushvalue(lua_, key);
        lua_pushvalue(lua_, value);
        lua_rawset(lua_, -3);
        lua_pop(lua_, 1);
    }

    template <class Visit>
    void for_each_in_overlay(const Visit& visit) const {
        if (source_->has_overlay) {
            lua_getiuservalue(lua_, at_, Source::overlay);
            const int overlay = lua_gettop(lua_);
            for (lua_pushnil(lua_); lua_next(lua_, overlay) != 0; lua_settop(lua_, overlay + 1)) {
                visit(overlay + 1, overlay + 2);
            }
            lua_pop(lua_, 1);
        }
    }

    // A nested table is kept, because the script may change it and then read it again.
    void read_child(int key, std::size_t position) const {
        const bool is_owned = source_->lifetime.until == Lifetime::Until::collected;
        Lifetime lifetime = source_->lifetime;
        if (is_owned) {
            lua_getiuservalue(lua_, at_, Source::owner);
            lifetime.owner = lua_gettop(lua_);
        }
        push_child(lua_, source_->value, position, lifetime);
        if (is_owned) {
            lua_replace(lua_, -2);
        }
        if (lua_istable(lua_, -1)) {
            store(key, lua_gettop(lua_));
        }
    }

    void push_unset_entry(int key, std::size_t position, Entries entries) const {
        ValueView child = source_->value.at(position);
        if (entries == Entries::keys_only) {
            const bool is_nil = (child.kind() == Kind::optional && child.size() == 0) ||
                                (child.kind() == Kind::entity && !child.as<Entity>());
            is_nil && source_->value.kind() == Kind::record ? lua_pushnil(lua_)
                                                            : lua_pushboolean(lua_, 1);
        } else if (entries == Entries::lossless && is_read_on_demand(lua_, child, {})) {
            while (child.kind() == Kind::optional) {
                child = child.at(0);
            }
            push_text(lua_, to_string(child));
        } else {
            read_child(key, position);
        }
    }

    [[nodiscard]] bool has(lua_Integer number) const {
        lua_pushinteger(lua_, number);
        const int key = lua_gettop(lua_);
        const bool found = push_from_overlay(key)
                               ? !lua_isnil(lua_, -1)
                               : position_of(lua_, key, source_->value).has_value();
        lua_settop(lua_, key - 1);
        return found;
    }

    Lua lua_;
    Source* source_;
    int at_ = 0;
};

int index_lazy(Lua lua) {
    LazyTable{lua, 1}.get(2);
    return 1;
}

int assign_lazy(Lua lua) {
    LazyTable{lua, 1}.set(2, 3);
    return 0;
}

int length_of_lazy(Lua lua) {
    const LazyTable table{lua, 1};
    const bool is_known = !table.source().was_set && table.source().length != 0;
    lua_pushinteger(lua, is_known ? table.source().length : table.length());
    return 1;
}

int collect_owner(Lua lua) {
    static_cast<Owner*>(lua_touserdata(lua, 1))->reset();
    return 0;
}

void push_owner(Lua lua, Owner value) {
    void* const memory = lua_newuserdatauv(lua, sizeof(Owner), 0);
    ::new (memory) Owner{std::move(value)};
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &owner_metatable_key);
    lua_setmetatable(lua, -2);
}

/// Pushes the owner of a new copy of `value`.
void push_copy(Lua lua, ValueView value) {
    // The collector cannot see this memory, so it is told to work as if it had allocated it.
    if (const std::size_t kilobytes = count_parts(value) / 128; kilobytes != 0) {
        lua_gc(lua, LUA_GCSTEP, static_cast<int>(std::min<std::size_t>(kilobytes, 1U << 20U)));
    }
    push_owner(lua, std::make_shared<const Value>(value));
}

/// Pops an owner, and makes the source at `at` read from it.
void adopt(Lua lua, int at, Source& source) {
    source.value = **static_cast<const Owner*>(lua_touserdata(lua, -1));
    source.lifetime = {Lifetime::Until::collected};
    lua_setiuservalue(lua, at, Source::owner);
}

/// Pushes a lazy table and the memory for its source, and returns that memory. The first few tables
/// of a call are those of earlier calls, which no script can still reach.
void* push_blank_table(Lua lua, std::size_t number) {
    static constexpr std::array<char, 8> spare_keys{};
    const bool is_kept = number < spare_keys.size();
    if (is_kept) {
        const int top = lua_gettop(lua);
        if (lua_rawgetp(lua, LUA_REGISTRYINDEX, &spare_keys[number]) == LUA_TTABLE &&
            lua_rawgetp(lua, -1, &source_key) == LUA_TUSERDATA) {
            return lua_touserdata(lua, -1);
        }
        lua_settop(lua, top);
    }
    lua_createtable(lua, 0, 1);
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &metatable_key);
    lua_setmetatable(lua, -2);
    if (is_kept) {
        lua_pushvalue(lua, -1);
        lua_rawsetp(lua, LUA_REGISTRYINDEX, &spare_keys[number]);
    }
    void* const memory = ::new (lua_newuserdatauv(lua, sizeof(Source), 2)) Source{};
    lua_pushvalue(lua, -1);
    lua_rawsetp(lua, -3, &source_key);
    return memory;
}

void add_metatable(Lua lua, const void* key, std::initializer_list<luaL_Reg> methods) {
    lua_newtable(lua);
    set_functions(lua, methods);
    lua_pushboolean(lua, 0);
    lua_setfield(lua, -2, "__metatable");
    lua_rawsetp(lua, LUA_REGISTRYINDEX, key);
}

}  // namespace

std::string read_only_name(const Type& record, TableUse use) {
    return use == TableUse::parameters
               ? "the parameters"
               : record.name() + ", which is only read: list it under writes";
}

void describe_lazy_tables(Lua lua) {
    add_metatable(lua, &metatable_key,
                  {{"__index", bound<index_lazy>},
                   {"__newindex", bound<assign_lazy>},
                   {"__len", bound<length_of_lazy>}});
    add_metatable(lua, &owner_metatable_key, {{"__gc", collect_owner}});

    // The sources that read from writable rows, as weak keys. No script can observe this table.
    lua_newtable(lua);
    lua_newtable(lua);
    lua_pushliteral(lua, "k");
    lua_setfield(lua, -2, "__mode");
    lua_setmetatable(lua, -2);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &borrowers_key);
}

void push_lazy_table(Lua lua, ValueView whole, const Lifetime& lifetime, TableUse use) {
    Vm& vm = vm_of(lua);
    Source& source = *::new (push_blank_table(lua, vm.lazy_tables++))
                         Source{whole, vm.call_number(), lifetime, use};
    if (whole.kind() == Kind::array || whole.kind() == Kind::vector) {
        source.length = static_cast<lua_Integer>(whole.size());
    }
    if (lifetime.until == Lifetime::Until::pushed) {
        push_copy(lua, whole);
        adopt(lua, -2, source);
    } else if (lifetime.until == Lifetime::Until::collected) {
        lua_pushvalue(lua, lifetime.owner);
        lua_setiuservalue(lua, -2, Source::owner);
    } else if (lifetime.until == Lifetime::Until::written) {
        lua_rawgetp(lua, LUA_REGISTRYINDEX, &borrowers_key);
        lua_pushvalue(lua, -2);
        lua_pushboolean(lua, 1);
        lua_rawset(lua, -3);
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
}

void push_shared(Lua lua, std::shared_ptr<const Value> value) {
    const ValueView view = *value;
    if (!view || !has_children(view.kind())) {
        return push_value(lua, view);
    }
    push_owner(lua, std::move(value));
    push_value(lua, view, {Lifetime::Until::collected, nullptr, lua_gettop(lua)});
    lua_replace(lua, -2);
}

bool is_lazy_table(Lua lua, int at) {
    return static_cast<bool>(source_of(lua, at));
}

ValueView source_of(Lua lua, int at) {
    if (vm_of(lua).lazy_tables == 0 || !lua_istable(lua, at)) {
        return {};
    }
    const Source* source = push_source(lua, at);
    lua_pop(lua, 1);
    return source == nullptr ? ValueView{} : source->value;
}

void push_lazy_contents(Lua lua, int at, Entries entries) {
    luaL_checkstack(lua, LUA_MINSTACK, nullptr);
    LazyTable{lua, at}.push_contents(entries);
    lua_replace(lua, -2);
}

void make_plain(Lua lua, int at) {
    at = lua_absindex(lua, at);
    const int top = lua_gettop(lua);
    if (const Source* source = push_source(lua, at);
        source != nullptr && source->use == TableUse::copy) {
        push_lazy_contents(lua, at, Entries::read);
        for (lua_pushnil(lua); lua_next(lua, top + 2) != 0;) {
            lua_pushvalue(lua, -2);
            lua_insert(lua, -2);
            lua_rawset(lua, at);
        }
        lua_pushnil(lua);
        lua_rawsetp(lua, at, &source_key);
        lua_pushnil(lua);
        lua_setmetatable(lua, at);
    }
    lua_settop(lua, top);
}

bool is_unchanged(Lua lua, int at) {
    if (!is_lazy_table(lua, at)) {
        return false;
    }
    luaL_checkstack(lua, LUA_MINSTACK, nullptr);
    const bool same = LazyTable{lua, at}.is_unchanged();
    lua_pop(lua, 1);
    return same;
}

std::size_t count_parts(ValueView value) {
    const std::size_t count = has_children(value.kind()) ? value.size() : 0;
    std::size_t parts = count;
    if (count != 0 && (value.kind() == Kind::record || has_children(value.at(0).kind()))) {
        for (std::size_t i = 0; i != count; ++i) {
            parts += count_parts(value.at(i));
        }
    }
    return parts;
}

void copy_borrowed_rows(Lua lua, const Type* stored) {
    const Vm& vm = vm_of(lua);
    if (vm.lazy_tables == 0) {
        return;
    }
    luaL_checkstack(lua, LUA_MINSTACK, nullptr);
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &borrowers_key);
    const int borrowers = lua_gettop(lua);
    // Sources that read from one value share one copy. Each copy's owner is in the next slot.
    std::map<std::pair<const void*, std::string>, lua_Integer> copies;
    lua_newtable(lua);
    for (lua_pushnil(lua); lua_next(lua, borrowers) != 0; lua_settop(lua, borrowers + 2)) {
        auto& source = *static_cast<Source*>(lua_touserdata(lua, -2));
        if (source.call == vm.call_number() && source.lifetime.until == Lifetime::Until::written) {
            if (stored != nullptr && *source.lifetime.stored != *stored) {
                continue;
            }
            const auto [copy, is_new] =
                copies.try_emplace({source.value.data(), source.value.type().name()},
                                   static_cast<lua_Integer>(copies.size()) + 1);
            if (is_new) {
                push_copy(lua, source.value);
                lua_rawseti(lua, borrowers + 1, copy->second);
            }
            lua_rawgeti(lua, borrowers + 1, copy->second);
            adopt(lua, borrowers + 2, source);
        }
        lua_pushvalue(lua, borrowers + 2);
        lua_pushnil(lua);
        lua_rawset(lua, borrowers);
    }
    lua_settop(lua, borrowers - 1);
}

}  // namespace takt::frontend
