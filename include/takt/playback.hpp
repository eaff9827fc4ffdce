#pragma once

#include <takt/simulation.hpp>

namespace takt {

/// Reruns a replay from its start, one tick at a time, so that each tick can be inspected.
///
///     takt::Playback playback{takt::Archive::open("run.takt"), model.rules()};
///     while (const takt::TickReport* report = playback.next()) { plot(playback.sim().world()); }
class Playback {
public:
    /// Throws `Error` if the file is not a replay, or cannot be read with these rules.
    Playback(const Archive& replay, const Schedule& rules, const Options& options = {});
    Playback(Playback&& other) noexcept;
    Playback& operator=(Playback&& other) noexcept;
    ~Playback();

    /// Applies the edits and reloads that precede the next tick, runs the tick, and returns its
    /// report. Returns null at the end, and from the first tick that differs from the recording.
    /// `on_reload` is called after each reload that changes the rules.
    const TickReport* next(const std::function<void()>& on_reload = {});

    [[nodiscard]] const Simulation& sim() const;

    /// Returns whether a tick differed from the recording. If so, `sim` is just after that tick.
    [[nodiscard]] bool has_diverged() const;

private:
    struct State;

    std::unique_ptr<State> state_;
};

}  // namespace takt
