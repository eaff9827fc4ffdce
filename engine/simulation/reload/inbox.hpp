#pragma once

#include <takt/archive.hpp>
#include <takt/schedule.hpp>

#include <atomic>
#include <list>
#include <mutex>

namespace takt::detail {

/// The reloads that wait for the next tick. Any thread may add a request.
class ReloadInbox {
public:
    void add(ReloadRequest request) {
        const std::lock_guard lock{mutex_};
        requests_.push_back(std::move(request));
        has_any_ = true;
    }

    [[nodiscard]] bool has_any() const { return has_any_.load(std::memory_order_relaxed); }

    std::list<ReloadRequest> take() {
        const std::lock_guard lock{mutex_};
        has_any_ = false;
        return std::exchange(requests_, {});
    }

    /// Puts `requests` back, ahead of any that were added since `take`.
    void put_back(std::list<ReloadRequest>& requests) {
        const std::lock_guard lock{mutex_};
        requests_.splice(requests_.begin(), requests);
        has_any_ = !requests_.empty();
    }

private:
    std::mutex mutex_;
    std::list<ReloadRequest> requests_;
    std::atomic<bool> has_any_ = false;
};

}  // namespace takt::detail
