#pragma once

#include "rules/access.hpp"
#include "rules/plan.hpp"

namespace takt::detail {

/// Every type that a system can access, directly or through the providers, translators and
/// acceptors that it uses.
struct Footprint {
    std::vector<TypeAccess> accesses;
    const Rule* undeclared = nullptr;  ///< The first of those rules that may access any type.
};

/// An agent that does not list its actions is assumed to return any, unless `guesses` is false.
Footprint footprint_of(const Plan& plan, const Rule& system, bool guesses = true);

/// Takes time proportional to the number of systems and conflicts, not to the number of pairs.
std::vector<Conflict> conflicts_of(const Plan& plan);

}  // namespace takt::detail
