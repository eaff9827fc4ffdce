#pragma once

#include <takt/match.hpp>

namespace takt::detail {

/// The events that a viewer is shown, and the receipt if it is theirs, as text to compare.
std::string told_to(const Match& after, Entity viewer, const Played& played);

}  // namespace takt::detail
