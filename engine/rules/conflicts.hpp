#pragma once

#include "rules/access.hpp"
#include "rules/plan.hpp"

namespace takt::detail {

/// All that a system can touch: itself, and through the providers, translators and acceptors that
/// it calls on.
struct Footprint {
    std::vector<Touch> touches;
    const Rule* undeclared = nullptr;  ///< The first of those rules that may touch anything.
};

/// An agent that does not list its actions is taken to return any, unless `guesses` is false.
Footprint footprint_of(const Plan& plan, const Rule& system, bool guesses = true);

/// Its cost follows the number of systems and of conflicts, not of pairs.
std::vector<Conflict> conflicts_of(const Plan& plan);

}  // namespace takt::detail
