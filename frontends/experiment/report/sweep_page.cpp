#include "experiment/report/html.hpp"
#include "experiment/report/sections.hpp"
#include "experiment/report/sweep_plots.hpp"

#include <takt/text.hpp>

#include <spdlog/fmt/fmt.h>
#include <spdlog/fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace takt::frontend {
namespace {

constexpr std::size_t max_plots_a_metric = 24;

/// The margin gets two significant digits, and the mean ends at the same place.
std::string estimate_text(const Sample& sample) {
    const double margin = sample.margin().value_or(0);
    if (sample.size() == 0 || margin == 0 || margin < 1e-9 || !(margin < 1e15)) {
        return sample.size() == 0
                   ? ""
                   : short_number(sample.mean()) +
                         (sample.margin() ? "\u00A0\u00B1\u00A0" + short_number(margin) : "");
    }
    const int places = std::max(0, 1 - static_cast<int>(std::floor(std::log10(margin))));
    return fmt::format("{0:.{2}f}\u00A0\u00B1\u00A0{1:.{2}f}", sample.mean(), margin, places);
}

std::string means_html(const SweepTable& sweep, const std::vector<std::size_t>& varied,
                       const std::vector<MetricPlots>& metrics) {
    TableCells rows(1);
    for (const std::size_t i : varied) {
        rows[0].push_back(sweep.parameters[i].name);
    }
    rows[0].emplace_back("runs");
    for (const MetricPlots& metric : metrics) {
        rows[0].push_back(with_unit(metric.name, metric.info));
    }
    for (const auto& [at, point] : sweep.points) {
        if (rows.size() > SweepTable::max_points_shown) {
            break;
        }
        std::vector<std::string>& row = rows.emplace_back();
        for (const std::size_t i : varied) {
            row.push_back(sweep.parameters[i].values[at[i]]);
        }
        row.push_back(std::to_string(point.runs) +
                      (point.failed == 0 ? "" : " (" + std::to_string(point.failed) + " failed)"));
        for (const Sample& sample : point.metrics) {
            row.push_back(estimate_text(sample));
            if (sample.size() != 0 && sample.size() != point.runs) {
                row.back() += " (of " + std::to_string(sample.size()) + ')';
            }
        }
    }
    return table(rows);
}

std::string method_of(const SweepTable& sweep) {
    const auto has_several = [](const auto& point) { return point.second.runs > 1; };
    if (std::ranges::none_of(sweep.points, has_several)) {
        return "Each setting was run with one seed, so nothing shows how much a value varies.";
    }
    return std::string{"Means over seeds, with 95% confidence intervals"} +
           (sweep.is_grid() ? "." : " in the table.") +
           (std::ranges::any_of(sweep.points,
                                [](const auto& point) { return point.second.runs == 1; })
                ? " A setting with only one run has no interval."
                : "");
}

/// Lists the values whose labels in the plots are shortened.
std::string key_html(const SweepTable& sweep, const SweepPlots& plots) {
    TableCells rows{{"parameter", "label in the plots", "value"}};
    for (const std::size_t i : plots.varied()) {
        const SweepTable::Parameter& parameter = sweep.parameters[i];
        for (std::size_t value = 0;
             plots.labels_of(i) != parameter.values && value != parameter.values.size(); ++value) {
            rows.push_back({parameter.name, plots.labels_of(i)[value], parameter.values[value]});
        }
    }
    return rows.size() == 1 ? "" : table(rows);
}

std::string metrics_section(const SweepTable& sweep, const Model* model) {
    const SweepPlots arrangement{sweep};
    std::vector<MetricPlots> metrics;
    std::string left_out;
    for (const std::string& name : sweep.metrics) {
        const MetricInfo info = model != nullptr ? model->metric_info(name) : MetricInfo{};
        std::vector<Plot> plots = arrangement.of(metrics.size(), with_unit(name, info));
        if (plots.size() > max_plots_a_metric) {
            left_out = note(fmt::format("Only the first {} of each metric's {} plots are shown.",
                                        max_plots_a_metric, plots.size()));
            plots.erase(plots.begin() + max_plots_a_metric, plots.end());
        }
        metrics.push_back({name, info, std::move(plots)});
    }
    if (sweep.points.size() > SweepTable::max_points_shown) {
        left_out += note(fmt::format("The table{} only the first {} of the {} settings.",
                                     sweep.is_grid() ? " has" : " and the plots have",
                                     SweepTable::max_points_shown, sweep.points.size()));
    }
    const std::string means = means_html(sweep, arrangement.varied(), metrics);
    return section(
        "Metrics",
        note(method_of(sweep)) + plots_html(metrics) + key_html(sweep, arrangement) + left_out +
            (sweep.points.size() <= 40 ? means : collapsible("The same as a table", means, true)));
}

/// Lists a few numbers, or gives their range.
std::string range_of(const std::set<std::uint64_t>& numbers) {
    const bool has_gaps = *numbers.rbegin() - *numbers.begin() + 1 != numbers.size();
    return numbers.size() == 1 || (has_gaps && numbers.size() <= 10)
               ? fmt::format("{}", fmt::join(numbers, ", "))
               : fmt::format("{} to {}", *numbers.begin(), *numbers.rbegin());
}

std::string warnings_of(const SweepTable& sweep) {
    std::string html;
    // A sweep runs each setting with the seeds from 0 up, but its files do not say up to where.
    const double settings =
        sweep.is_grid() ? sweep.combinations() : static_cast<double>(sweep.points.size());
    const double expected = settings * (static_cast<double>(*sweep.seeds.rbegin()) + 1);
    if (expected > static_cast<double>(sweep.runs)) {
        html +=
            warning(fmt::format("Runs that are missing: at least {:.0f}. These settings and seeds "
                                "make {:.0f} runs, and the files hold {}. A shard may be "
                                "left out, or the sweep may not have finished.",
                                expected - static_cast<double>(sweep.runs), expected, sweep.runs));
    }
    if (sweep.cut_off != 0) {
        html += warning("Rows that are cut off, and left out: " + std::to_string(sweep.cut_off));
    }
    if (sweep.failed != 0) {
        TableCells rows = sweep.first_failures;
        rows.insert(rows.begin(), {"seed", "parameters", "error"});
        html += warning("Runs that failed, and are left out: " + std::to_string(sweep.failed)) +
                collapsible(sweep.failed < rows.size()
                                ? "The failures"
                                : fmt::format("The first {} of them", rows.size() - 1),
                            table(rows), true);
    }
    return html;
}

}  // namespace

std::string sweep_page(const std::vector<Model>& models, const std::vector<platform::File>& files) {
    const SweepTable sweep{models, files};
    std::vector<std::pair<std::string, std::string>> about{
        {files.size() == 1 ? "file" : "files", join(names_of(files))},
        {"runs", std::to_string(sweep.runs)},
        {sweep.seeds.size() == 1 ? "seed" : "seeds", range_of(sweep.seeds)}};
    if (!sweep.ticks.empty()) {
        about.emplace_back("ticks", range_of(sweep.ticks));
    }
    std::vector<std::pair<std::string, std::string>> settings;
    for (const SweepTable::Parameter& parameter : sweep.parameters) {
        const std::vector<std::string>& values = parameter.values;
        settings.emplace_back(parameter.name,
                              values.size() <= 10
                                  ? join(values, parameter.is_numeric() ? ", " : "; ")
                                  : std::to_string(values.size()) + " values" +
                                        (parameter.is_numeric()
                                             ? ", from " + short_number(parameter.numbers.front()) +
                                                   " to " + short_number(parameter.numbers.back())
                                             : ""));
    }
    const Model* const model = model_named(models, sweep.model);
    std::string html =
        facts(about) + facts(settings) + warnings_of(sweep) + metrics_section(sweep, model);
    if (sweep.has_rejections) {
        html +=
            section("Rejections", rejections_html(sweep.reasons, sweep.rejected, sweep.accepted));
    }
    return page(sweep.model.empty() ? "A sweep" : "A sweep of " + sweep.model,
                html + schedule_section(model));
}

}  // namespace takt::frontend
