#include "server/alarms.hpp"

#include "server/memory.hpp"

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/system_timer.hpp>

#include <map>

namespace takt::frontend {

struct Alarms::Timers {
    using Clock = std::chrono::system_clock;
    // With this executor, and no const string to copy, a handler is called without any allocation.
    using Timer = boost::asio::basic_waitable_timer<Clock, boost::asio::wait_traits<Clock>,
                                                    boost::asio::io_context::executor_type>;

    /// Runs on `thread`, as does all else that touches `by_name`.
    void arm(const std::string& name, Clock::time_point due) {
        const auto [entry, is_new] = by_name.try_emplace(name, context);
        Timer& timer = entry->second;
        timer.expires_at(is_new ? due : std::min(due, timer.expiry()));
        timer.async_wait([this, name = name](boost::system::error_code cancelled) {
            if (!cancelled) {
                by_name.erase(name);
                on_alarm(name);
            }
        });
    }

    std::function<void(const std::string&)> on_alarm;
    boost::asio::io_context context{1};

    /// The first timer opens Asio's descriptors, which may have run out by the time of an alarm.
    Timer first{context};
    std::map<std::string, Timer> by_name{};
    std::thread thread{[this] {
        const auto keep_running = boost::asio::make_work_guard(context);
        context.run();
    }};
};

Alarms::Alarms(std::function<void(const std::string&)> on_alarm)
    : timers_{new Timers{std::move(on_alarm)}} {}

Alarms::~Alarms() {
    stop();
}

void Alarms::set(const std::string& name, std::int64_t time) {
    const std::chrono::system_clock::time_point due{std::chrono::milliseconds{time}};
    retry_until_allocated([&] {
        boost::asio::post(timers_->context, [this, name = name, due] {
            retry_until_allocated([&] { timers_->arm(name, due); });
        });
    });
}

void Alarms::stop() {
    timers_->context.stop();
    if (timers_->thread.joinable()) {
        timers_->thread.join();
    }
}

}  // namespace takt::frontend
