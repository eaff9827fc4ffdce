#pragma once

// What Takt adds to Lua: the table `takt`, `require`, and the methods of `ctx` and of a set.

#include "lua/script.hpp"
#include "lua/values/convert.hpp"

namespace takt::frontend {

// globals.cpp
void open_api(Lua lua);

/// Whether the value at `at` is `takt.resource`.
bool is_resource_marker(Lua lua, int at);

// objects.cpp
void describe_objects(Lua lua);

/// Makes it an error to read or set any key of the table on top that is not a field of `record`.
void refuse_other_fields(Lua lua, const Type& record);

/// Pushes the context object, which represents the current call's `Frame`.
void push_frame(Lua lua);

/// Returns the current `Frame`. Throws `Error` unless the first argument is the context object.
const Frame& check_frame(Lua lua);

void push_set(Lua lua, const BorrowedSet& set);

/// Returns the first argument as an update set, or null. Throws `Error` if the set has expired.
BorrowedSet* test_set(Lua lua);

const Type& check_type(Lua lua, int at);

/// Returns the address given by the argument at `at` and the type name after it. The argument is an
/// entity, `takt.if_alive(entity)`, `takt.resource`, or a table's key.
Address check_row(Lua lua, int at);

// Each function adds the methods defined in its source file to the table on top of the stack.
void add_reading_methods(Lua lua);
void add_random_methods(Lua lua);
void add_updating_methods(Lua lua);
void add_judging_methods(Lua lua);

}  // namespace takt::frontend
