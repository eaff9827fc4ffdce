#pragma once

// Lookups of names given by the user. On failure, each throws `Error` with the nearest known name.

#include <takt/model.hpp>

namespace takt::frontend {

/// Returns the entity with this name. The model's `on_new_name` spawns it if necessary.
Entity entity_or_spawn(Simulation& sim, const std::string& name);

std::vector<std::string> entity_names(const World& world);

/// Returns the record or table type with this name. Error messages start with `option`.
Type row_type_named(const Simulation& sim, const char* option, const std::string& name);

}  // namespace takt::frontend
