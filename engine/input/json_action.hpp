// An action as a program sends it.

#pragma once

#include "input/decoder.hpp"

#include <takt/reader.hpp>

namespace takt::detail {

// Each throws `Error`.

Type action_called(const std::vector<Type>& actions, const std::string& name);
Value read_action(const Type& action, const Datum& fields,
                  std::function<Entity(const std::string&)> find_entity);

/// By its name, or its id such as "#3" or "#03".
Entity entity_called(const Reader& world, const std::string& name);

/// An action's fields, written so that `entity_called` finds the same entities. Where an id is also
/// another entity's name, it has zeros before its number.
std::string action_json(ValueView action, const Reader& world);

/// Whether `sent` is `written`, as a JSON library may write that again: with keys in any order, and
/// numbers in any notation or as strings.
bool says_the_same(const Datum& written, const Datum& sent);

}  // namespace takt::detail
