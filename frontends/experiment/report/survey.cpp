#include "experiment/report/survey.hpp"

namespace takt::frontend {

void MetricHistory::add(std::size_t line, std::uint64_t tick, double value) {
    lines.resize(std::max(lines.size(), line + 1));
    lines[line].add(tick, value);
    if (lines[line].points.size() > max_points) {
        lines[line] = lines[line].thinned(max_points / 20);
        is_thinned = true;
    }
}

Plot MetricHistory::plot(double from, double to) const {
    Plot plot{"series", "", {"tick"}, {with_unit(name, info)}};
    for (const Curve& line : lines) {
        plot.series.push_back(line.thinned(Plot::width, from, to));
    }
    return plot;
}

// A run measures its metrics only after a tick, so one that fails at the start is no failure.
Survey::Survey(Playback start)
    : playback_{std::move(start)},
      parameters_{playback_.sim().model()->parameters_in(playback_.sim().world())} {
    RunSummary ignored;
    measure(ignored);
}

bool Survey::advance() {
    const TickReport* const report = playback_.next([&] {
        note({playback_.tick() + 1, "(the rules)", "", "reloaded"});
        note_parameters(playback_.tick() + 1);
    });
    if (report == nullptr) {
        return false;
    }
    note_rejections(*report);
    summary.add(*report);
    for (const Timing& timing : report->timings) {
        times[std::string{timing.stage}][std::string{timing.name}] += timing.length;
    }
    note_parameters(playback_.tick());
    measure(summary);
    return true;
}

void Survey::measure(RunSummary& counting_failures) {
    const Model& model = *playback_.sim().model();
    const std::vector<Value> values = counting_failures.measure(model, playback_.sim().world());
    for (std::size_t i = 0; i != values.size(); ++i) {
        const std::string& name = model.metric_names()[i];
        auto found = std::ranges::find(metrics, name, &MetricHistory::name);
        if (found == metrics.end()) {
            found = metrics.insert(found, {name, model.metric_info(name)});
        }
        found->add(0, playback_.tick(), number_of(values[i]));
        const bool is_absent =
            !values[i] || (values[i].kind() == Kind::optional && values[i].size() == 0);
        found->last = is_absent ? "no value" : to_string(values[i]);
    }
}

void Survey::note_parameters(std::uint64_t tick) {
    Value now = playback_.sim().model()->parameters_in(playback_.sim().world());
    if (now == parameters_) {
        return;
    }
    for (std::size_t i = 0; now && parameters_ && i != now.size(); ++i) {
        for (std::size_t old = 0; old != parameters_.size(); ++old) {
            const std::string from = to_string(parameters_.at(old));
            if (parameters_.name_at(old) == now.name_at(i) && from != to_string(now.at(i))) {
                note({tick, now.name_at(i), from, to_string(now.at(i))});
            }
        }
    }
    parameters_ = std::move(now);
}

void Survey::note(Change change) {
    if (++change_count <= max_changes) {
        changes.push_back(std::move(change));
    }
}

void Survey::note_rejections(const TickReport& report) {
    constexpr std::size_t first_of_all = 100;
    constexpr std::size_t first_of_a_reason = 5;
    constexpr std::size_t most = 500;
    has_rejections_.push_back(!report.rejections.empty());
    for (std::size_t i = 0; i != report.rejections.size() && samples.size() != most; ++i) {
        if (sampled_.add(report.rejections[i].reason, 1) <= first_of_a_reason ||
            samples.size() < first_of_all) {
            samples.push_back({report.tick, i});
        }
    }
}

std::vector<double> Survey::marks() const {
    std::vector<double> ticks;
    for (const Change& change : changes) {
        if (ticks.empty() || ticks.back() != static_cast<double>(change.tick)) {
            ticks.push_back(static_cast<double>(change.tick));
        }
    }
    return ticks;
}

std::uint64_t Survey::next_with_rejections(std::uint64_t tick) const {
    const std::uint64_t first = playback_.replay().first_tick() + 1;
    while (tick - first < has_rejections_.size() && !has_rejections_[tick - first]) {
        ++tick;
    }
    return tick;
}

}  // namespace takt::frontend
