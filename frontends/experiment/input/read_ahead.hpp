#pragma once

#include <array>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

namespace takt::frontend {

/// Returns batches in the order in which they are filled. With a background thread, it fills a ring
/// of `Depth` batches ahead of use. Without one, it fills each batch on demand.
template <class Batch, std::size_t Depth>
class ReadAhead {
public:
    /// `fill` overwrites a batch, which may have been used before, and returns whether another
    /// follows. It must not throw.
    ReadAhead(std::function<bool(Batch&)> fill, bool may_start_thread)
        : fill_{std::move(fill)}, may_start_thread_{may_start_thread} {}
    ReadAhead(const ReadAhead&) = delete;
    ReadAhead& operator=(const ReadAhead&) = delete;

    ~ReadAhead() {
        if (thread_.joinable()) {
            change([&] { stopped_ = true; });
            thread_.join();
        }
    }

    /// Returns the next batch, and recycles the previous one, which must not have been the last.
    Batch& next() {
        if (!thread_.joinable()) {
            // Input that fits in one batch is not worth a thread.
            if (fill_(ring_.front().batch) && std::exchange(may_start_thread_, false)) {
                start_thread();
            }
            return ring_.front().batch;
        }
        change([&] { ++in_use_; });
        std::unique_lock lock{mutex_};
        changed_.wait(lock, [&] { return filled_ > in_use_; });
        return ring_[in_use_ % Depth].batch;
    }

private:
    /// The alignment prevents false sharing between the two threads.
    struct alignas(128) Place {
        Batch batch;
    };

    void start_thread() {
        try {
            thread_ = std::thread{[this] { fill_all(); }};
        } catch (const std::system_error&) {
            // The system cannot start a thread, so the calling thread fills every batch.
        }
    }

    void fill_all() {
        for (bool more = true; more && wait_for_room();) {
            more = fill_(ring_[filled_ % Depth].batch);
            change([&] { ++filled_; });
        }
    }

    /// Waits for a free batch. Returns false if no more batches are wanted.
    bool wait_for_room() {
        std::unique_lock lock{mutex_};
        changed_.wait(lock, [&] { return stopped_ || filled_ - in_use_ < Depth; });
        return !stopped_;
    }

    template <class Change>
    void change(Change make) {
        {
            const std::lock_guard lock{mutex_};
            make();
        }
        changed_.notify_one();
    }

    std::array<Place, Depth> ring_;
    std::function<bool(Batch&)> fill_;
    bool may_start_thread_;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::size_t filled_ = 1;  // Both count from the last batch filled before the thread began.
    std::size_t in_use_ = 0;
    bool stopped_ = false;
    std::thread thread_;
};

}  // namespace takt::frontend
