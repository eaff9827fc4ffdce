#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <thread>

namespace takt::detail {

/// One time by the wall clock for each name. Its thread sleeps until the earliest.
class Alarms {
public:
    explicit Alarms(std::function<void(const std::string& name)> ring)
        : ring_{std::move(ring)}, thread_{[this] { run(); }} {}
    Alarms(const Alarms&) = delete;
    Alarms& operator=(const Alarms&) = delete;
    ~Alarms() { stop(); }

    /// Keeps the earlier, if the name has one already. It does not throw, and nor may `ring`.
    void set(const std::string& name, std::int64_t time);

    void stop();

private:
    void run();

    std::function<void(const std::string&)> ring_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::map<std::string, std::int64_t> by_name_;
    std::set<std::pair<std::int64_t, std::string>> by_time_;
    bool stopping_ = false;
    std::thread thread_;
};

}  // namespace takt::detail
