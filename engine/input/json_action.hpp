// An action as a program sends it.

#pragma once

#include "input/decoder.hpp"

#include <takt/reader.hpp>

namespace takt::detail {

// Each throws `Error`.

Type action_called(const std::vector<Type>& actions, const std::string& name);
Value read_action(const Type& action, const Datum& fields,
                  std::function<Entity(const std::string&)> find_entity);

/// By its name, or its id such as "#3".
Entity entity_called(const Reader& world, const std::string& name);

}  // namespace takt::detail
