#pragma once

#include "cli/live/bridge.hpp"
#include "cli/live/watcher.hpp"

#include <csignal>

namespace takt::detail {

/// All that `--watch` and `--live` do between two ticks. While it exists, SIGINT and SIGTERM end
/// the run in good order.
class LiveRun {
public:
    LiveRun(Simulation& sim, const RunArguments& arguments, spdlog::logger& logger);
    LiveRun(const LiveRun&) = delete;
    LiveRun& operator=(const LiveRun&) = delete;
    ~LiveRun();

    /// Returns when the next tick is due, or with false if the run is to end.
    bool wait_for_turn();

    void ticked(const TickReport& report);

private:
    using Clock = std::chrono::steady_clock;

    Controls controls_;
    spdlog::logger& logger_;
    std::optional<FileWatch> watch_;
    std::optional<Bridge> bridge_;
    Clock::time_point due_ = Clock::now();
    std::array<struct sigaction, 2> handlers_{};
};

}  // namespace takt::detail
