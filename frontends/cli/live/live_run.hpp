#pragma once

#include "cli/live/bridge.hpp"
#include "cli/live/watcher.hpp"

#include <takt/platform.hpp>

namespace takt::frontend {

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

    /// Those in force. They are good until the next reload.
    [[nodiscard]] const ScriptSources& sources() const;

    Controls controls_;
    spdlog::logger& logger_;
    std::optional<FileWatch> watch_;
    std::optional<Bridge> bridge_;
    Clock::time_point due_ = Clock::now();
    platform::Interrupt interrupt_;
};

}  // namespace takt::frontend
