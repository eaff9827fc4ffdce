// Takes the place of posix/child_process.cpp where a process cannot fork.

#include "platform/child_process.hpp"

#include <takt/error.hpp>

namespace takt::platform {

ChildResult run_in_child(const std::function<std::string()>& /*work*/,
                         std::chrono::nanoseconds /*time*/, std::uint64_t /*memory*/) {
    throw Error{"limits on a replay's time and memory need Linux: here, limit its ticks"};
}

}  // namespace takt::platform
