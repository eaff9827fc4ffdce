#pragma once

#include "experiment/report/survey.hpp"
#include "explorer/live_controls.hpp"

namespace takt::frontend {

/// One run that the page can visit: a replay, or the recording of a live simulation.
class ExploredRun {
public:
    ExploredRun(const Archive& replay, const Schedule& rules, unsigned threads);
    ExploredRun(Recording recording, unsigned threads);

    [[nodiscard]] const Archive& replay() const { return view_.replay(); }

    /// Returns the last tick that can be shown, which is the fault's if a tick is known to differ.
    [[nodiscard]] std::uint64_t last_tick() const;

    /// Says what is wrong with the replay, as far as is known yet. Empty if nothing is.
    [[nodiscard]] std::string fault() const;
    [[nodiscard]] const std::optional<Divergence>& divergence() const { return divergence_; }

    /// Moves `playback` to a tick, which may be the fault's. Throws `Error` if it cannot get there.
    void seek(Playback& playback, std::uint64_t tick);

    /// Returns the playback that follows the page, moved to a tick.
    const Playback& at(std::uint64_t tick);

    /// Returns what happened in a tick. Nothing did in the first.
    const TickTrace& trace_of(std::uint64_t tick);

    /// Returns the world after a tick, or after one of its `TickTrace::stages`.
    World world_at(std::uint64_t tick, std::optional<std::size_t> stage);

    /// Notes the fault, if `playback` has just run into one.
    void note_fault(const Playback& playback);

    /// Runs the survey on for a moment, and returns whether it has reached the end.
    bool advance_survey();
    [[nodiscard]] const Survey& survey() const { return survey_; }

    /// Each search has a playback of its own, which stays where the last request left it.
    struct Search {
        std::string subject;
        Playback playback;
        Curve series{};
        std::vector<std::string> categories{};
    };

    /// Returns the search of this kind, afresh unless it was last used for the same `subject`.
    Search& search(const std::string& kind, const std::string& subject);

    std::optional<LiveControls> live;

private:
    Playback view_;
    Survey survey_;
    std::optional<TickTrace> trace_;
    std::optional<Divergence> divergence_;
    std::string failure_;  ///< Why the survey could not run a tick at all.
    std::map<std::string, Search> searches_;
};

/// The time that one request may spend on a search, so that others are not kept waiting.
class TimeSlice {
public:
    [[nodiscard]] bool is_over() const { return std::chrono::steady_clock::now() >= end_; }

private:
    std::chrono::steady_clock::time_point end_ =
        std::chrono::steady_clock::now() + std::chrono::milliseconds{30};
};

}  // namespace takt::frontend
