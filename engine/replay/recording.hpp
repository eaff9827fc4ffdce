#pragma once

#include <takt/history.hpp>

namespace takt::detail {

/// Rewinds a simulation that is recording to `path`, and cuts the replay back with it. If the
/// history throws `Error`, nothing has changed.
void rewind_recording(Simulation& sim, History& history, std::uint64_t tick,
                      const std::string& path);

}  // namespace takt::detail
