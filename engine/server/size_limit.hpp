// The limit on a match's size, which is that of its world as it is stored.

#pragma once

#include "rules/plan.hpp"

#include <takt/simulation.hpp>

namespace takt::detail {

std::string stored_form(const World& world, const Plan& plan);

/// Runs `set_up` on `sim`. Throws `Error` if the world comes out larger than `most` bytes, and does
/// not wait for the end of a set-up that is well past that.
void set_up_within(std::size_t most, Simulation& sim, const std::function<void()>& set_up);

/// "the limit of N bytes", and how to raise it.
std::string size_limit_text(std::size_t most);

}  // namespace takt::detail
