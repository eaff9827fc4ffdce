#include "server/worker_pool.hpp"

#include "server/memory.hpp"

#include <utility>

namespace takt::frontend {

WorkerPool::WorkerPool(std::size_t most) : most_{most}, supervisor_{[this] { watch(); }} {}

void WorkerPool::post(std::function<void()> job) {
    const std::lock_guard lock{mutex_};
    if (stopping_) {
        return;
    }
    retry_until_allocated([&] { jobs_.emplace_back(); });
    jobs_.back() = {Clock::now(), std::move(job)};
    if ((awake_ != 0 || !wake_worker()) && !std::exchange(watching_, true)) {
        has_backlog_.notify_one();
    }
}

bool WorkerPool::wake_worker() {
    if (awake_ == most_) {
        return false;
    }
    try {
        if (awake_ == threads_.size()) {
            threads_.emplace_back([this] { work(); });
        }
    } catch (const std::exception&) {
        return false;  // The system cannot start another thread, so the supervisor retries later.
    }
    ++awake_;
    ++pending_wakeups_;
    has_job_.notify_one();
    return true;
}

void WorkerPool::work() {
    std::unique_lock lock{mutex_};
    for (;;) {
        has_job_.wait(lock, [&] { return stopping_ || pending_wakeups_ != 0; });
        if (stopping_) {
            return;
        }
        --pending_wakeups_;
        while (!jobs_.empty() && !stopping_) {
            std::function<void()> job = std::move(jobs_.front().second);
            jobs_.pop_front();
            lock.unlock();
            std::exchange(job, {})();
            lock.lock();
        }
        --awake_;
        stopping_ ? has_rested_.notify_all() : void();
    }
}

void WorkerPool::watch() {
    constexpr std::chrono::milliseconds patience{5};
    std::unique_lock lock{mutex_};
    while (!stopping_) {
        has_backlog_.wait(lock, [&] { return stopping_ || watching_; });
        has_backlog_.wait_for(lock, patience);
        watching_ = !jobs_.empty();
        if (watching_ && !stopping_ && Clock::now() - jobs_.front().first >= patience) {
            wake_worker();
        }
    }
}

bool WorkerPool::stop(Clock::time_point deadline) {
    std::unique_lock lock{mutex_};
    stopping_ = true;
    has_job_.notify_all();
    has_backlog_.notify_all();
    if (!has_rested_.wait_until(lock, deadline, [&] { return awake_ == pending_wakeups_; })) {
        return false;
    }
    lock.unlock();
    supervisor_.joinable() ? supervisor_.join() : void();
    for (std::thread& thread : threads_) {
        thread.joinable() ? thread.join() : void();
    }
    jobs_.clear();
    return true;
}

}  // namespace takt::frontend
