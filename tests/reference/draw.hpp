#pragma once

#include "reference/scenario.hpp"

#include <rapidcheck.h>

namespace reference {

/// Unless it `retunes`, all ticks of one have the same tuning.
rc::Gen<Scenario> scenarios(std::size_t ticks, bool retunes);

}  // namespace reference
