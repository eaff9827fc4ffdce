#pragma once

#include "cli/commands.hpp"
#include "cli/spread/ranks.hpp"

#include <functional>

namespace takt::detail {

/// Numbered pieces of work that do not depend on each other.
struct Jobs {
    /// The leader's list. Other ranks need none.
    std::vector<std::uint64_t> numbers;

    /// Runs on any thread of any rank. It must not throw.
    std::function<std::string(std::uint64_t number)> work;

    /// Takes each result on the leader's own thread, in any order.
    std::function<void(std::uint64_t number, std::string result)> done;
};

/// Does the jobs on `threads` threads of each rank, with 0 for its share of its machine. All ranks
/// call it. If `done` throws, no more jobs are started, and it is rethrown once the others end.
void spread(const Ranks& ranks, unsigned threads, const Jobs& jobs);

/// Runs `prepare` on every rank. If it throws on any, or they do not all give the same text, throws
/// `Error` on all, so that none waits for ever.
void agree(const Ranks& ranks, const std::function<std::string()>& prepare);

/// Runs a command on this rank. Only the leader gets to print and to fail.
int lead_or_follow(const Ranks& ranks, const Console& console,
                   const std::function<int(const Console&)>& command);

}  // namespace takt::detail
