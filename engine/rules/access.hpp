#pragma once

#include <takt/detail/rule.hpp>

namespace takt::detail {

/// Each type that `rule` and its further callables name, once.
std::vector<Touch> touches_of(const Rule& rule);

}  // namespace takt::detail
