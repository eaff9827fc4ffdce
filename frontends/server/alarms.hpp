#pragma once

#include <functional>
#include <memory>
#include <string>

namespace takt::frontend {

/// Named wall-clock timers, at most one per name. A background thread sleeps until the earliest.
class Alarms {
public:
    explicit Alarms(std::function<void(const std::string& name)> on_alarm);
    Alarms(const Alarms&) = delete;
    Alarms& operator=(const Alarms&) = delete;
    ~Alarms();

    /// If `name` is already set, the earlier time wins. Does not throw, and nor may `on_alarm`.
    void set(const std::string& name, std::int64_t time);

    void stop();

private:
    struct Timers;

    std::unique_ptr<Timers> timers_;
};

}  // namespace takt::frontend
