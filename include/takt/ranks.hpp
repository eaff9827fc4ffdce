#pragma once

// Spreads work over all cores of all processes started by `mpirun` or `srun`. Each process is a
// rank. Link `takt::experiment`.

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace takt {

/// Numbered pieces of work that do not depend on each other.
struct Jobs {
    /// The jobs to run. Only the leader needs to fill this in.
    std::vector<std::uint64_t> numbers{};

    /// Runs one job, on any thread of any rank. It must not throw.
    std::function<std::string(std::uint64_t number)> work{};

    /// Receives each result on the leader's calling thread, in any order.
    std::function<void(std::uint64_t number, std::string result)> done{};
};

/// The processes that share some work. Only the thread that created this object may use it.
///
///     takt::sweep(model, options, takt::Ranks::join());
class Ranks {
public:
    /// Uses only this process, however it was started.
    Ranks();

    /// Returns all processes that were started together. Throws `Error` if there are several and
    /// this build has no MPI.
    static Ranks join();

    [[nodiscard]] std::size_t size() const;

    /// Returns true on the leader, which hands out jobs and should do all printing and writing.
    [[nodiscard]] bool leads() const;

    /// Runs `prepare` on every rank. If it throws on any rank, or the ranks' results differ,
    /// `agree` throws `Error` on all ranks, so that none waits for ever.
    void agree(const std::function<std::string()>& prepare) const;

    /// Runs the jobs on `threads` threads per rank, where 0 means the rank's share of its machine.
    /// Every rank must call this. If `done` throws, no more jobs start, and the exception is
    /// rethrown when the running jobs have ended.
    void distribute(const Jobs& jobs, unsigned threads = 0) const;

    /// Ends all ranks at once, if there are several. Use it for a failure on only one rank.
    void abort(int status) const;

private:
    struct Link;

    std::shared_ptr<Link> link_;
};

}  // namespace takt
