#pragma once

#include <takt/detail/rule.hpp>

namespace takt::detail {

/// Returns each type that `rule` or its auxiliary callables name, without duplicates.
std::vector<TypeAccess> accesses_of(const Rule& rule);

}  // namespace takt::detail
