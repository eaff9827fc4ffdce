#pragma once

#include <takt/model.hpp>

namespace takt::detail {

/// The entity with a name, which the model spawns if the name is new. Throws `Error` if there is
/// none, and the model makes none.
Entity find_or_spawn(Simulation& sim, const std::string& name);

}  // namespace takt::detail
