#pragma once

#include <chrono>
#include <functional>
#include <string>

namespace takt::detail {

/// What became of some work in a process of its own.
struct ChildResult {
    enum class End : std::uint8_t { finished, out_of_time, out_of_memory, crashed };

    End end = End::finished;
    std::string bytes{};  ///< What it gave, if it finished.
};

/// Runs `work` in a copy of this process, which can take only so much time and more memory. 0 is no
/// limit. `work` must start no threads, and throw nothing but `std::bad_alloc`.
ChildResult run_in_child(const std::function<std::string()>& work, std::chrono::nanoseconds time,
                         std::uint64_t memory);

}  // namespace takt::detail
