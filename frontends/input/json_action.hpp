// Reads and writes actions in the JSON form that client programs send.

#pragma once

#include "input/decoder.hpp"

#include <takt/json_object.hpp>

namespace takt::frontend {

// The next three functions throw `Error` on bad input.

Type action_called(const std::vector<Type>& actions, const std::string& name);
Value read_action(const Type& action, const UntypedValue& fields,
                  std::function<Entity(const std::string&)> find_entity);

/// Finds an entity by its name, or by its id such as "#3" or "#03".
Entity entity_called(const Reader& world, const std::string& name);

/// Returns an action's fields as JSON from which `entity_called` finds the same entities. An id
/// that is also another entity's name gets leading zeros in its number.
std::string action_json(ValueView action, const Reader& world);

/// Returns an action as a client sends it, with its type and its fields.
JsonObject move_document(ValueView action, const Reader& world);

/// Whether `sent` equals `written`, allowing for the changes that a JSON library may make: keys in
/// any order, and numbers in any notation or as strings.
bool is_equivalent_json(const UntypedValue& written, const UntypedValue& sent);

/// Reads an id such as `#3.1`. Any other text gives the null handle.
Entity parse_id(std::string_view text);

}  // namespace takt::frontend
