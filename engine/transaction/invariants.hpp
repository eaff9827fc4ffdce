#pragma once

#include <takt/detail/rule.hpp>

namespace takt::detail {

/// Returns whether an entity satisfies an invariant. It does if it lacks any of the components.
bool invariant_holds(const Rule& invariant, const WorldData& world, Entity entity);

}  // namespace takt::detail
