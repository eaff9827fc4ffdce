#include "experiment/report/sweep_plots.hpp"

#include <algorithm>
#include <cmath>

namespace takt::frontend {
namespace {

constexpr std::size_t longest_label = 24;

/// Long values are mostly lists that differ in a few items, so this drops the items that all have
/// at their starts and ends. Values that are still too long are numbered.
std::vector<std::string> short_labels(const std::vector<std::string>& values) {
    const auto is_long = [](const std::string& text) { return text.size() > longest_label; };
    if (std::ranges::none_of(values, is_long)) {
        return values;
    }
    std::string_view start = values[0];
    std::string_view end = values[0];
    std::size_t shortest = start.size();
    for (const std::string& value : values) {
        start = {start.begin(), std::ranges::mismatch(start, value).in1};
        end = {std::mismatch(end.rbegin(), end.rend(), value.rbegin(), value.rend()).first.base(),
               end.end()};
        shortest = std::min(shortest, value.size());
    }
    const std::size_t head = start.rfind(',') + 1;
    end.remove_prefix(end.size() - std::min(end.size(), shortest - head));
    const std::size_t tail = end.size() - std::min(end.find(','), end.size());
    std::vector<std::string> labels;
    labels.reserve(values.size());
    for (const std::string& value : values) {
        labels.push_back((head == 0 ? "" : "\u2026") +
                         value.substr(head, value.size() - head - tail) +
                         (tail == 0 ? "" : "\u2026"));
    }
    if (std::ranges::any_of(labels, is_long)) {
        for (std::size_t i = 0; i != labels.size(); ++i) {
            labels[i] = "value " + std::to_string(i + 1);
        }
    }
    return labels;
}

}  // namespace

SweepPlots::SweepPlots(const SweepTable& sweep) : sweep_{sweep} {
    for (const SweepTable::Parameter& parameter : sweep.parameters) {
        if (parameter.values.size() > 1) {
            varied_.push_back(labels_.size());
        }
        labels_.push_back(parameter.values.size() > 1 ? short_labels(parameter.values)
                                                      : parameter.values);
    }
    rest_ = varied_;
    std::ranges::stable_sort(rest_, std::greater{}, [&](std::size_t i) {
        return std::pair{sweep.parameters[i].is_numeric(), count_of(i)};
    });
    const auto take = [&](std::size_t most_values) -> std::optional<std::size_t> {
        const auto found =
            std::ranges::find_if(rest_, [&](std::size_t i) { return count_of(i) <= most_values; });
        if (found == rest_.end()) {
            return std::nullopt;
        }
        const std::size_t parameter = *found;
        rest_.erase(found);
        return parameter;
    };
    along_ = take(SIZE_MAX);
    const bool needs_heat_map =
        std::ranges::any_of(rest_, [&](std::size_t i) { return count_of(i) > Plot::max_series; });
    across_ = take(needs_heat_map ? SIZE_MAX : Plot::max_series);
}

std::vector<Plot> SweepPlots::of(std::size_t metric, const std::string& title) const {
    std::vector<Plot> plots;
    if (!sweep_.is_grid()) {
        for (const std::size_t parameter : varied_) {
            plots.push_back(scatter(metric, title, parameter));
        }
        return plots;
    }
    std::map<Position, Position> panels;
    for (const auto& [at, point] : sweep_.points) {
        Position key;
        for (const std::size_t i : rest_) {
            key.push_back(at[i]);
        }
        panels.emplace(std::move(key), at);
    }
    for (const auto& [key, at] : panels) {
        plots.push_back(panel(metric, title, at));
    }
    return plots;
}

std::size_t SweepPlots::count_of(std::size_t parameter) const {
    return sweep_.parameters[parameter].values.size();
}

std::string SweepPlots::setting(std::size_t parameter, std::size_t value) const {
    return sweep_.parameters[parameter].name + " = " + labels_[parameter][value];
}

Plot::Axis SweepPlots::axis_of(std::optional<std::size_t> parameter, bool as_categories) const {
    if (!parameter) {
        return {"", {"all runs"}};
    }
    const SweepTable::Parameter& known = sweep_.parameters[*parameter];
    return {known.name, as_categories || !known.is_numeric() ? labels_[*parameter]
                                                             : std::vector<std::string>{}};
}

double SweepPlots::coordinate(std::size_t parameter, std::size_t value) const {
    const SweepTable::Parameter& known = sweep_.parameters[parameter];
    return known.is_numeric() ? known.numbers[value] : static_cast<double>(value);
}

// A setting with no value gets a point too, so that its line has a gap there.
Plot SweepPlots::panel(std::size_t metric, const std::string& title, Position at) const {
    const bool is_heat_map = across_ && count_of(*across_) > Plot::max_series;
    Plot plot{is_heat_map ? "heat" : "means", "", axis_of(along_, is_heat_map),
              is_heat_map ? axis_of(across_, true) : Plot::Axis{title}};
    for (const std::size_t i : rest_) {
        plot.title += (plot.title.empty() ? "" : ", ") + setting(i, at[i]);
    }
    for (std::size_t line = 0; line != (across_ ? count_of(*across_) : 1); ++line) {
        Curve& series =
            plot.series.emplace_back(Curve{across_ && !is_heat_map ? setting(*across_, line) : ""});
        across_ ? void(at[*across_] = line) : void();
        for (std::size_t value = 0; value != (along_ ? count_of(*along_) : 1); ++value) {
            along_ ? void(at[*along_] = value) : void();
            const auto point = sweep_.points.find(at);
            const Sample sample =
                point == sweep_.points.end() ? Sample{} : point->second.metrics[metric];
            series.points.push_back(
                is_heat_map ? Curve::Point{static_cast<double>(value), static_cast<double>(line),
                                           sample.mean()}
                            : Curve::Point{along_ ? coordinate(*along_, value) : 0, sample.mean(),
                                           sample.margin().value_or(std::nan(""))});
        }
    }
    return plot;
}

Plot SweepPlots::scatter(std::size_t metric, const std::string& title,
                         std::size_t parameter) const {
    Plot plot{"scatter",
              "against " + sweep_.parameters[parameter].name,
              axis_of(parameter),
              {title},
              {{}}};
    for (const auto& [at, point] : sweep_.points) {
        if (plot.series[0].points.size() != SweepTable::max_points_shown) {
            plot.series[0].points.push_back(
                {coordinate(parameter, at[parameter]), point.metrics[metric].mean()});
        }
    }
    return plot;
}

}  // namespace takt::frontend
