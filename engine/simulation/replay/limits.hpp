#pragma once

#include <takt/comparison.hpp>

namespace takt::detail {

/// Opens and checks a replay, and refuses it if it exceeds a limit. `check` receives the most
/// threads that it may use: `threads`, or 1. An `Error` or `CutOff` from `open` or `check` is
/// rethrown here, even from a child process.
Comparison check_within(const ReplayLimits& limits, unsigned threads,
                        const std::function<Archive()>& open,
                        const std::function<Comparison(const Archive&, unsigned threads)>& check);

}  // namespace takt::detail
