#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace takt::detail {

/// Threads for jobs that are nearly always brief. One takes them all, and further ones join in only
/// while the oldest job has waited a few milliseconds. So brief jobs wake no crowd, and a slow one
/// holds up no other. A plain pool would wake a thread for each job, which costs more than a move
/// in a game does.
class Workers {
public:
    explicit Workers(std::size_t most);
    Workers(const Workers&) = delete;
    Workers& operator=(const Workers&) = delete;
    ~Workers() { stop(); }

    /// It does not throw, and nor may a job.
    void post(std::function<void()> job);

    /// Waits for the jobs that are running, and drops the rest.
    void stop();

private:
    using Clock = std::chrono::steady_clock;

    void work();
    void watch();
    bool summon();

    std::size_t most_;
    std::mutex mutex_;
    std::condition_variable has_job_;
    std::condition_variable has_backlog_;
    std::deque<std::pair<Clock::time_point, std::function<void()>>> jobs_;
    std::vector<std::thread> threads_;
    std::size_t awake_ = 0;
    std::size_t summoned_ = 0;
    bool watching_ = false;
    bool stopping_ = false;
    std::thread watchman_;
};

}  // namespace takt::detail
