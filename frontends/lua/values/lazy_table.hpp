#pragma once

// A lazy table behaves as a copy of a record, list or map, but converts each field or element only
// when the script reads it. Reading one element thus costs the same in a row of any size, and an
// amount that the script never reads keeps its digits. The Lua table itself holds no entry that a
// script can see, so every access reaches its metamethods.

#include "lua/values/convert.hpp"

#include <memory>

namespace takt::frontend {

/// What a script may do with a lazy table.
enum class TableUse : std::uint8_t {
    copy,        ///< Anything.
    rewritten,   ///< Read and set the fields of its record, and no other keys.
    only_read,   ///< Read the fields of a query's row.
    parameters,  ///< Read the fields of the model's parameters.
};

/// Returns the words for a read-only table, to follow "cannot set x in".
std::string read_only_name(const Type& record, TableUse use);

/// Creates the metatables that lazy tables need.
void describe_lazy_tables(Lua lua);

void push_lazy_table(Lua lua, ValueView whole, const Lifetime& lifetime,
                     TableUse use = TableUse::copy);

/// Pushes a value that others share. Lua keeps it alive for as long as a lazy table needs it.
void push_shared(Lua lua, std::shared_ptr<const Value> value);

bool is_lazy_table(Lua lua, int at);

/// How `push_lazy_contents` gives the entries that the script has not set.
enum class Entries : std::uint8_t {
    keys_only,  ///< As `true`.
    read,       ///< As the script would read them.
    lossless,   ///< In a form that a value of the same type takes back exactly.
};

/// Pushes a plain table with the entries of the lazy table at `at`.
void push_lazy_contents(Lua lua, int at, Entries entries);

/// Reads all entries of a lazy copy, and makes it a plain table. Leaves any other table as it is.
void make_plain(Lua lua, int at);

/// Returns the value that the table at `at` was made from, or an empty view if it is not lazy.
ValueView source_of(Lua lua, int at);

/// Returns whether the table at `at` is lazy, and still equals the value that it was made from.
bool is_unchanged(Lua lua, int at);

/// Returns how many fields and elements a value has, at all depths.
std::size_t count_parts(ValueView value);

/// Call this before writing rows of the type `stored`, or of any type if that is null. Each lazy
/// table that reads from such a row gets its own copy of the value.
void copy_borrowed_rows(Lua lua, const Type* stored);

}  // namespace takt::frontend
