// The limit on a match's size, measured as the size of its encoded world.

#pragma once

#include <takt/journal.hpp>

namespace takt::frontend {

/// Runs `set_up` on `sim`. Throws `Error` if the world ends up larger than `most` bytes, and aborts
/// a set-up early once it is well past that size.
void set_up_within(std::size_t most, const RulesVersion& rules, Simulation& sim,
                   const std::function<void()>& set_up);

/// Returns "the limit of N bytes", followed by how to raise the limit.
std::string size_limit_text(std::size_t most);

}  // namespace takt::frontend
