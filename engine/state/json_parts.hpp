#pragma once

#include <takt/json_object.hpp>

#include <functional>

namespace takt::detail {

/// Writes what `write_json` puts between its outermost braces. Defined in json.cpp.
void write_json_members(std::ostream& out, const World& world);

/// A predicate that returns whether to leave out a field of a record.
using Omits = std::function<bool(ValueView record, const Member& field)>;

std::string json_without(ValueView value, const Omits& omits);

}  // namespace takt::detail
