#pragma once

#include "server/store/match_clock.hpp"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace takt::frontend {

/// The one thread that writes, using group commit: all commits queued during one transaction go
/// into the next, so matches share one wait for the disk.
class CommitQueue {
public:
    /// A callback that receives the exception, or null once the commit is durable. It runs on the
    /// writer thread, so it must be brief, and must not throw.
    using Done = std::function<void(const std::exception_ptr& failure)>;

    CommitQueue(Backend& backend, MatchClock& clock);
    CommitQueue(const CommitQueue&) = delete;
    CommitQueue& operator=(const CommitQueue&) = delete;
    ~CommitQueue() { stop(); }

    /// Numbers the entries of `commit`, as the ones after entry `last` of that version of its
    /// match.
    void place(Commit& commit, std::int64_t version, std::int64_t last);

    /// `commit` must have been placed, and must stay as it is until `done` is called.
    void add(const Commit& commit, Done done);

    /// Whether a commit was dropped because another server has changed its match, or is changing
    /// it.
    [[nodiscard]] bool is_conflict(const std::exception_ptr& failure) const {
        return failure == conflict_;
    }

    /// Writes the queued commits, and then stops the thread.
    void stop();

    std::atomic<std::uint64_t> transactions = 0;
    std::atomic<std::uint64_t> failures = 0;
    std::atomic<std::uint64_t> conflicts = 0;
    /// When the last write failed. Reset to zero by the next successful write.
    std::atomic<std::chrono::steady_clock::time_point> failed_at{};

private:
    struct Queued {
        const Commit* commit;
        Done done;
    };

    void run();
    void write_batch(std::span<const Queued> batch);
    void write(Database& database, const Commit& commit) const;

    Backend& backend_;
    MatchClock& clock_;
    const std::string remove_entries_sql_;
    const std::exception_ptr conflict_ =
        std::make_exception_ptr(Error{"another server came first"});

    std::mutex mutex_;
    std::condition_variable wake_;
    std::vector<Queued> queue_;
    bool stopping_ = false;
    std::thread thread_;
};

}  // namespace takt::frontend
