#pragma once

// The sandbox: Lua's standard library, without anything that could differ between two runs.

#include "lua/lua.hpp"

#include <array>
#include <set>
#include <vector>

namespace takt::frontend {

/// Loads the sandboxed standard library into the globals. Defined in base.cpp.
void open_sandbox(Lua lua);

/// Like `tostring`, but shows no addresses and spells every NaN alike. The text is also pushed on
/// the stack. Defined in base.cpp.
std::string_view push_repeatable_text(Lua lua, int at);

/// Returns a number's text, or words such as "a table", for an error message. Defined in base.cpp.
std::string words_for_value(Lua lua, int at);

// Each function patches one library, whose table is on top of the stack, and is in its own file.
void patch_table_library(Lua lua);
void patch_string_library(Lua lua);
void patch_math_library(Lua lua);

/// Pushes a table's keys as a sorted list: booleans, numbers, strings and then entities. Returns
/// the count. Throws `Error` for a key of another type, unless `leave_out_others`. Defined in
/// tables.cpp.
lua_Integer push_sorted_keys(Lua lua, int table, bool leave_out_others = false);

/// Returns the length of a list. Throws `Error` unless its keys are exactly 1 to that length.
/// Defined in tables.cpp.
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

/// Makes the table at `at` a read-only proxy for `contents`. Error messages call it `name`.
void make_read_only(Lua lua, int at, int contents, std::string_view name);

/// Pushes a plain table with the entries of the table at `at`: the contents of a read-only proxy or
/// of a lazy table, or else the table itself.
void push_contents(Lua lua, int at);
bool is_read_only(Lua lua, int at);

/// The upvalues that are created while a script loads and that its functions assign to.
class WatchedUpvalues {
public:
    /// Watches upvalue `number` of the closure on top of the stack, and leaves the closure there.
    void add(Lua lua, int number, std::string name);

    [[nodiscard]] bool empty() const { return all_.empty(); }

    /// Restores every watched upvalue. Returns the name of the first that had changed, or "".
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

/// Makes read-only every table that is reachable from the globals, the string metatable or the list
/// at `roots`. Defined in freeze.cpp.
WatchedUpvalues freeze(Lua lua, int roots, const std::set<std::string>& assigned);

/// Adds the names of the upvalues that any function in the chunk on top assigns to.
void add_assigned_upvalues(Lua lua, std::set<std::string>& names);

}  // namespace takt::frontend
