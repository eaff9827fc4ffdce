#pragma once

#include <chrono>
#include <functional>
#include <string>

namespace takt::platform {

/// The result of `run_in_child`.
struct ChildResult {
    enum class End : std::uint8_t { finished, out_of_time, out_of_memory, crashed };

    End end = End::finished;
    std::string bytes{};  ///< What `work` returned, if it finished.
};

/// Runs `work` in a forked process, with limits on its time and additional memory. 0 means no
/// limit. `work` must start no threads, and throw nothing but `std::bad_alloc`. It starts again in
/// a new process if it waits for a lock that another thread held at the fork.
ChildResult run_in_child(const std::function<std::string()>& work, std::chrono::nanoseconds time,
                         std::uint64_t memory);

}  // namespace takt::platform
