#pragma once

#include <takt/history.hpp>

namespace takt::detail {

class Descriptor;

/// Keeps other recorders off a file for as long as it is open. Throws `Error` if one has it.
void lock_recording(const Descriptor& file);

/// Rewinds a simulation that is recording to `path`, and cuts the replay back with it. If the
/// history throws `Error`, nothing has changed.
void rewind_recording(Simulation& sim, History& history, std::uint64_t tick,
                      const std::string& path);

}  // namespace takt::detail
