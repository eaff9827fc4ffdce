#pragma once

#include <takt/detail/rule.hpp>

namespace takt::detail {

/// Whether an entity meets an invariant in `world`. One that lacks any of its components does.
bool invariant_holds(const Rule& invariant, const WorldData& world, Entity entity);

}  // namespace takt::detail
