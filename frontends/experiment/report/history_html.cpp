// Metrics over the ticks, from a replay or from a file of metrics.

#include "experiment/report/html.hpp"
#include "experiment/report/sections.hpp"

#include <cmath>
#include <set>

namespace takt::frontend {
namespace {

constexpr std::size_t max_history_rows = 2500;

struct Line {
    std::string title;
    const MetricHistory* metric;
    const Curve* series;
};

std::vector<Line> lines_of(const std::vector<MetricHistory>& metrics) {
    std::vector<Line> lines;
    for (const MetricHistory& metric : metrics) {
        for (const Curve& series : metric.lines) {
            lines.push_back({with_unit(metric.name, metric.info) +
                                 (metric.lines.size() == 1 ? "" : ", " + series.name),
                             &metric, &series});
        }
    }
    return lines;
}

std::string whole(double tick) {
    return std::to_string(static_cast<std::uint64_t>(tick));
}

/// Returns the value from tick `from` on, or its range if it changes before tick `until`.
std::string range_text(const Curve& series, double from, double until) {
    auto point = std::ranges::upper_bound(series.points, from, {}, &Curve::Point::x);
    double lowest = std::nan("");
    double highest = lowest;
    for (point -= point == series.points.begin() ? 0 : 1;
         point != series.points.end() && point->x < until && from <= series.points.back().x;
         ++point) {
        lowest = std::fmin(lowest, point->y);
        highest = std::fmax(highest, point->y);
    }
    return std::isnan(lowest)  ? ""
           : lowest == highest ? short_number(lowest)
                               : short_number(lowest) + " to " + short_number(highest);
}

std::string table_of_ticks(std::vector<Line> lines, double last) {
    std::erase_if(lines, [](const Line& line) { return !line.series->has_values(); });
    std::set<double> changes;
    TableCells rows{{"tick"}};
    for (const Line& line : lines) {
        rows[0].push_back(line.title);
        const Curve::Point* previous = nullptr;
        for (const Curve::Point& point : line.series->points) {
            if (previous == nullptr ||
                !(previous->y == point.y || (std::isnan(point.y) && std::isnan(previous->y)))) {
                changes.insert(point.x);
            }
            previous = &point;
        }
    }
    const std::vector<double> starts{changes.begin(), changes.end()};
    const std::size_t stride = (starts.size() + max_history_rows - 1) / max_history_rows;
    for (std::size_t i = 0; i < starts.size(); i += stride) {
        const double until = i + stride < starts.size() ? starts[i + stride] : last + 1;
        rows.push_back({whole(starts[i]) +
                        (stride == 1 || until == starts[i] + 1 ? "" : " to " + whole(until - 1))});
        for (const Line& line : lines) {
            rows.back().push_back(range_text(*line.series, starts[i], until));
        }
    }
    const char* const hint =
        stride == 1
            ? "A tick is listed if a value has changed in it."
            : "There are too many ticks to list, so each row has the range of values in several.";
    return starts.empty() ? "" : collapsible("The same as a table", note(hint) + table(rows));
}

std::string readout_of(const Line& line) {
    const Curve::Point& last = line.series->points.back();
    const bool is_exact = line.metric->lines.size() == 1 && !line.metric->last.empty() &&
                          (line.metric->last.size() <= 15 || !std::isfinite(last.y));
    const std::string value = is_exact                ? line.metric->last
                              : std::isfinite(last.y) ? short_number(last.y)
                                                      : "no value";
    const std::string values =
        line.series->has_values() ? "data-values='" + escaped(line.series->document().text()) + '\''
                                  : "";
    return element("div", element("dt", escaped(line.title) + " at tick " +
                                            element("span", whole(last.x), "class='tick'")) +
                              element("dd", escaped(value), values));
}

}  // namespace

std::string history_html(const std::vector<MetricHistory>& metrics,
                         const std::vector<double>& marks) {
    const std::vector<Line> lines = lines_of(metrics);
    if (lines.empty()) {
        return note("There are no metrics.");
    }
    double first = lines[0].series->points.front().x;
    double last = first;
    std::string readouts;
    for (const Line& line : lines) {
        first = std::min(first, line.series->points.front().x);
        last = std::max(last, line.series->points.back().x);
        readouts += readout_of(line);
    }
    std::vector<MetricPlots> plots;
    for (const MetricHistory& metric : metrics) {
        plots.push_back({metric.name, metric.info, {metric.plot()}});
        plots.back().plots[0].marks = marks;
    }
    const std::string range =
        "min='" + whole(first) + "' max='" + whole(last) + "' value='" + whole(last) + '\'';
    const std::string chooser = element("label", "Tick <input type='number' " + range + '>') +
                                "<input type='range' aria-label='Tick' " + range + '>';
    const bool is_thinned = std::ranges::any_of(metrics, &MetricHistory::is_thinned);
    return element("div", chooser, "class='chooser'") +
           (lines.size() <= 8 ? element("dl", readouts) + plots_html(plots)
                              : plots_html(plots) + element("dl", readouts)) +
           (is_thinned ? note("Some metrics changed too often to keep each value. Their highest "
                              "and lowest values are all kept.")
                       : "") +
           table_of_ticks(lines, last);
}

}  // namespace takt::frontend
