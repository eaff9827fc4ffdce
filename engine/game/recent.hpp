// A table shows the last move and the last roll, which the state need not hold. So a match keeps
// the latest action or event of each type that is narrated and has no secrets.
//
// They are kept as bytes, for a host to store: each value's type's shape hash, length and encoding.

#pragma once

#include "rules/plan.hpp"

#include <takt/match.hpp>

namespace takt::detail {

/// Notes an accepted action, which may be empty, and the events of its tick.
void note_recent(std::string& recent, const Plan& plan, ValueView action,
                 std::span<const Event> events);

/// Adds each value to `world` as a resource, unless it has one of that type.
void add_recent(World& world, const Plan& plan, std::string_view recent);

}  // namespace takt::detail
