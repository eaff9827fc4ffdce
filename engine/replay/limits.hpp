#pragma once

#include <takt/comparison.hpp>

namespace takt::detail {

/// Opens a replay and checks it, within limits. One that passes a limit is refused. `check` gets
/// the most threads that it may use: `threads`, or 1. An `Error` or a `CutOff` of theirs is thrown
/// here.
Comparison check_within(const ReplayLimits& limits, unsigned threads,
                        const std::function<Archive()>& open,
                        const std::function<Comparison(const Archive&, unsigned threads)>& check);

}  // namespace takt::detail
