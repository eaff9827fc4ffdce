#include "server/alarms.hpp"

#include "server/memory.hpp"

namespace takt::detail {

void Alarms::set(const std::string& name, std::int64_t time) {
    const std::lock_guard lock{mutex_};
    retry_until_allocated([&] {
        std::int64_t& held = by_name_.emplace(name, time).first->second;
        by_time_.erase({held, name});
        held = std::min(held, time);
        if (const auto entry = by_time_.emplace(held, name).first; entry == by_time_.begin()) {
            changed_.notify_one();
        }
    });
}

void Alarms::run() {
    std::unique_lock lock{mutex_};
    while (!stopping_) {
        if (by_time_.empty()) {
            changed_.wait(lock);
            continue;
        }
        const std::int64_t time = by_time_.begin()->first;
        const std::chrono::system_clock::time_point due{std::chrono::milliseconds{time}};
        if (std::chrono::system_clock::now() < due) {
            changed_.wait_until(lock, due);
            continue;
        }
        const std::string name = std::move(by_time_.extract(by_time_.begin()).value().second);
        by_name_.erase(name);
        lock.unlock();
        ring_(name);
        lock.lock();
    }
}

void Alarms::stop() {
    {
        const std::lock_guard lock{mutex_};
        stopping_ = true;
    }
    changed_.notify_one();
    if (thread_.joinable()) {
        thread_.join();
    }
}

}  // namespace takt::detail
