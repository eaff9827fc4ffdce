#pragma once

// The Lua that a script sees: the standard library, less all that could differ between two runs.

#include "script/lua.hpp"

#include <array>
#include <set>
#include <vector>

namespace takt::detail {

/// Fills the globals. Defined in base.cpp.
void open_sandbox(Lua lua);

/// As `tostring`, with no address and one NaN. It is left on the stack too. Defined in base.cpp.
std::string_view push_repeatable_text(Lua lua, int at);

// Each mends the library of its file's name, which is on top.
void mend_tables(Lua lua);
void mend_strings(Lua lua);
void mend_math(Lua lua);

/// Pushes a table's keys as a list: booleans, numbers, strings and then entities, each in their
/// order. Throws `Error` for a key of another type, unless those are to be left out. Defined in
/// tables.cpp.
lua_Integer push_sorted_keys(Lua lua, int table, bool leave_out_others = false);

/// The length of a table. Throws `Error` unless its keys are exactly 1 to that. Defined in
/// tables.cpp.
lua_Integer list_length(Lua lua, int table);

// tables.cpp
int sorted_pairs(Lua lua);
int sorted_next(Lua lua);

/// The metamethods that a script may use.
inline constexpr std::array metamethods{
    "__index", "__newindex", "__call",   "__tostring", "__len", "__pairs", "__eq",
    "__lt",    "__le",       "__concat", "__unm",      "__add", "__sub",   "__mul",
    "__div",   "__idiv",     "__mod",    "__band",     "__bor", "__bxor",  "__shl",
    "__shr",   "__bnot",     "__close",  "__metatable"};

/// Makes the table at `at` a read-only face of `contents`. Errors call it `name`.
void make_read_only(Lua lua, int at, int contents, std::string_view name);

/// Pushes the table that holds the contents of the one at `at`: itself, unless it is read-only.
void push_contents(Lua lua, int at);
bool is_read_only(Lua lua, int at);

/// The variables that a script's functions both keep from its loading and assign to.
class WatchedUpvalues {
public:
    /// Takes the closure on top of the stack, and leaves it there.
    void add(Lua lua, int number, std::string name);

    [[nodiscard]] bool empty() const { return all_.empty(); }

    /// Puts back any that has changed, and gives its name. Else empty.
    std::string restore(Lua lua) const;

private:
    struct Watched {
        int closure;
        int number;
        int value;
        std::string name;
    };

    std::vector<Watched> all_;
};

/// Makes read-only every table that the globals, strings or the list at `roots` lead to. Defined in
/// freeze.cpp.
WatchedUpvalues freeze(Lua lua, int roots, const std::set<std::string>& assigned);

/// Adds the names of the upvalues that any function in the chunk on top assigns to.
void add_assigned_upvalues(Lua lua, std::set<std::string>& names);

}  // namespace takt::detail
