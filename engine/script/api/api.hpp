#pragma once

// What Takt adds to Lua: the table `takt`, `require`, and the methods of `ctx` and of a set.

#include "script/api/convert.hpp"
#include "script/script.hpp"

namespace takt::detail {

// globals.cpp
void open_api(Lua lua);

/// Whether the value at `at` is `takt.resource`.
bool is_resource_marker(Lua lua, int at);

// objects.cpp
void describe_objects(Lua lua);

/// Makes it an error to read or set, in the table on top, what is no field of `record`.
void refuse_other_fields(Lua lua, const TypeInfo& record);

/// Pushes the object that stands for the call's `Frame`.
void push_frame(Lua lua);

/// Throws `Error` unless the first argument is that object.
const Frame& check_frame(Lua lua);

void push_set(Lua lua, const LentSet& set);

/// The set that is the first argument, or null. Throws `Error` if its call is over.
LentSet* test_set(Lua lua);

const Type& check_type(Lua lua, int at);

/// The row named by a place at `at`, and a type after it. The place is an entity,
/// `takt.if_alive(entity)`, `takt.resource`, or a table's key.
Address check_row(Lua lua, int at);

// Each puts the methods in its file into the table on top.
void add_reading_methods(Lua lua);
void add_drawing_methods(Lua lua);
void add_updating_methods(Lua lua);
void add_judging_methods(Lua lua);

}  // namespace takt::detail
