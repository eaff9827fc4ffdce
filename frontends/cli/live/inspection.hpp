// The answers of the bridge that only read.

#pragma once

#include <takt/json_object.hpp>
#include <takt/simulation.hpp>

namespace takt::frontend {

JsonObject describe_systems(const Simulation& sim);
JsonObject describe_reload(const ReloadReport& reload);
JsonObject describe_state(const Simulation& sim);

/// With a type, up to `limit` of its rows; with an entity, its components; with both, that row;
/// with neither, how many rows each type has.
JsonObject describe_rows(const Simulation& sim, const std::string& type, Entity entity,
                         std::uint64_t limit);

}  // namespace takt::frontend
