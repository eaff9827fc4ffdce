#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace takt::frontend {

/// A worker pool for jobs that are nearly always brief. One thread runs all jobs, and a supervisor
/// wakes more only while the oldest job has waited a few milliseconds. So brief jobs cause few
/// wake-ups, and a slow job does not block the others. A plain pool would wake a thread for each
/// job, which costs more than a move in a game.
class WorkerPool {
public:
    using Clock = std::chrono::steady_clock;

    explicit WorkerPool(std::size_t most);
    WorkerPool(const WorkerPool&) = delete;
    WorkerPool& operator=(const WorkerPool&) = delete;
    ~WorkerPool() { stop(Clock::time_point::max()); }

    /// Queues a job. Does not throw, and nor may the job.
    void post(std::function<void()> job);

    /// Discards the queued jobs, and waits for the running ones. Returns false if one is still
    /// running at `deadline`. The pool must then never be destroyed.
    bool stop(Clock::time_point deadline);

private:
    void work();
    void watch();
    bool wake_worker();

    std::size_t most_;
    std::mutex mutex_;
    std::condition_variable has_job_;
    std::condition_variable has_backlog_;
    std::condition_variable has_rested_;
    std::deque<std::pair<Clock::time_point, std::function<void()>>> jobs_;
    std::vector<std::thread> threads_;
    std::size_t awake_ = 0;
    std::size_t pending_wakeups_ = 0;
    bool watching_ = false;
    bool stopping_ = false;
    std::thread supervisor_;
};

}  // namespace takt::frontend
