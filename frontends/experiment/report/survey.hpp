#pragma once

#include "experiment/output/run_summary.hpp"
#include "experiment/report/plot.hpp"

#include <takt/playback.hpp>

#include <map>

namespace takt::frontend {

/// A metric over the ticks of one run, or of several that are drawn together.
struct MetricHistory {
    /// A line with more points than this is thinned to a quarter as many.
    static constexpr std::size_t max_points = 400'000;

    void add(std::size_t line, std::uint64_t tick, double value);

    [[nodiscard]] Plot plot(double from = 0,
                            double to = std::numeric_limits<double>::infinity()) const;

    std::string name;
    MetricInfo info{};
    std::vector<Curve> lines{};
    std::string last{};  ///< The last value of the first line, exactly.
    bool is_thinned = false;
};

/// Runs a replay from its start, and gathers what a report or the explorer says of the whole run.
class Survey {
public:
    /// A parameter that was changed before a tick, or else the rules.
    struct Change {
        std::uint64_t tick;
        std::string parameter;
        std::string from;
        std::string to;
    };

    struct RejectionPlace {
        std::uint64_t tick;
        std::size_t index;  ///< In the tick's report.
    };

    static constexpr std::size_t max_changes = 1000;

    /// `start` is at the replay's first tick, under the rules of a model.
    explicit Survey(Playback start);

    /// Runs one more tick. Returns false at the end, and from a tick that differs.
    bool advance();

    [[nodiscard]] const Playback& playback() const { return playback_; }

    /// Returns the ticks of `changes`, each once.
    [[nodiscard]] std::vector<double> marks() const;

    /// Returns the first tick from `tick` on that has a rejection, or has yet to be run.
    [[nodiscard]] std::uint64_t next_with_rejections(std::uint64_t tick) const;

    RunSummary summary;
    std::vector<MetricHistory> metrics;
    std::vector<Change> changes;  ///< The first `max_changes`.
    std::uint64_t change_count = 0;

    /// The first rejections of the run, and the first few for each reason, in order.
    std::vector<RejectionPlace> samples;

    /// The time spent so far, by stage and then by system or phase, if the playback is timed.
    std::map<std::string, std::map<std::string, std::chrono::nanoseconds, std::less<>>, std::less<>>
        times;

private:
    void measure(RunSummary& counting_failures);
    void note_parameters(std::uint64_t tick);
    void note(Change change);
    void note_rejections(const TickReport& report);

    Playback playback_;
    Value parameters_;
    ReasonCounts sampled_;
    std::vector<bool> has_rejections_;  ///< For each tick that has been run.
};

}  // namespace takt::frontend
