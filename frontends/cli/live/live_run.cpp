#include "cli/live/live_run.hpp"

#include <takt/platform.hpp>

#include <spdlog/logger.h>
#include <spdlog/sinks/base_sink.h>

namespace takt::frontend {
namespace {

/// A simulation logs only on the thread that ticks it.
class BridgeSink final : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
public:
    explicit BridgeSink(Bridge& bridge) : bridge_{bridge} {}

private:
    void sink_it_(const spdlog::details::log_msg& message) override {
        const auto level = spdlog::level::to_string_view(message.level);
        bridge_.logged({level.data(), level.size()},
                       {message.payload.data(), message.payload.size()});
    }
    void flush_() override {}

    Bridge& bridge_;
};

}  // namespace

LiveRun::LiveRun(Simulation& sim, const RunArguments& arguments, spdlog::logger& logger)
    : controls_{sim, arguments}, logger_{logger} {
    if (arguments.watch) {
        watch_.emplace(arguments.model, sources());
    }
    if (arguments.live) {
        const std::string path = arguments.socket.value_or(default_socket);
        bridge_.emplace(path, controls_);
        controls_.paused = arguments.paused;
        logger.info("live on {}: connect with takt console", path);
        logger.sinks().push_back(std::make_shared<BridgeSink>(*bridge_));
    }
}

LiveRun::~LiveRun() {
    if (bridge_) {
        logger_.sinks().pop_back();
    }
}

const ScriptSources& LiveRun::sources() const {
    return controls_.sim.model()->schedule().scripting().sources;
}

bool LiveRun::wait_for_turn() {
    using namespace std::chrono_literals;
    for (;;) {
        if (const auto request = watch_ ? watch_->poll(sources()) : std::nullopt) {
            const bool applied = controls_.reload(*request).applied;
            watch_->note_result(applied, sources());
        }
        if (bridge_) {
            bridge_->serve(controls_.paused ? 50ms : std::min<Duration>(due_ - Clock::now(), 50ms));
        }
        if (platform::Interrupt::was_received() || controls_.stopped) {
            return false;
        }
        if (controls_.steps != 0) {
            --controls_.steps;
            return true;
        }
        if (const auto now = Clock::now(); !bridge_ || (!controls_.paused && now >= due_)) {
            // A run that has fallen behind, or was paused, does not hurry to catch up.
            const Duration step = controls_.sim.model()->schedule().step();
            due_ = (now - due_ > step ? now : due_) + step;
            return true;
        }
    }
}

void LiveRun::ticked(const TickReport& report) {
    if (bridge_) {
        bridge_->ticked(report);
    }
}

}  // namespace takt::frontend
