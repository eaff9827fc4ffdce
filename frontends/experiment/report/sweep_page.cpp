#include "experiment/report/html.hpp"
#include "experiment/report/plot.hpp"
#include "experiment/report/sections.hpp"
#include "experiment/report/sweep_table.hpp"

#include <takt/text.hpp>

#include <algorithm>
#include <cmath>

namespace takt::frontend {
namespace {

constexpr std::size_t max_plots_a_metric = 24;
constexpr std::size_t max_table_rows = 2000;

using GridPosition = std::vector<std::size_t>;

/// Assigns the varied parameters to plots. The one with the most values (numeric ones first) is the
/// x axis. The next with few enough values has a line per value. Each combination of the rest has a
/// plot of its own.
class PlotLayout {
public:
    explicit PlotLayout(const SweepTable& sweep) : sweep_{sweep} {
        for (std::size_t i = 0; i != sweep.parameters.size(); ++i) {
            if (count_of(i) > 1) {
                varied_.push_back(i);
            }
        }
        rest_ = varied_;
        std::ranges::stable_sort(rest_, std::greater{}, [&](std::size_t i) {
            return std::pair{is_numeric(i), count_of(i)};
        });
        along_ = take([](std::size_t /*any*/) { return true; });
        lines_ = take([&](std::size_t i) { return count_of(i) <= Plot::max_series; });
    }

    [[nodiscard]] const std::vector<std::size_t>& varied() const { return varied_; }

    [[nodiscard]] std::vector<Plot> plots_of(std::size_t metric) const {
        std::map<GridPosition, Plot> plots;
        for (const auto& [at, point] : sweep_.points) {
            GridPosition panel;
            for (const std::size_t i : rest_) {
                panel.push_back(at[i]);
            }
            auto plot = plots.find(panel);
            if (plot == plots.end()) {
                plot = plots.emplace(panel, empty_plot(metric, at)).first;
            }
            const Sample& sample = point.metrics[metric];
            plot->second.series[lines_ ? at[*lines_] : 0].points.push_back(
                {x_of(at), sample.mean(), sample.margin()});
        }
        std::vector<Plot> in_order;
        for (auto& [panel, plot] : plots) {
            for (Plot::Series& series : plot.series) {
                std::ranges::sort(series.points, {}, &Plot::Point::x);
            }
            in_order.push_back(std::move(plot));
        }
        return in_order;
    }

private:
    [[nodiscard]] std::size_t count_of(std::size_t i) const {
        return sweep_.parameters[i].values.size();
    }

    [[nodiscard]] bool is_numeric(std::size_t i) const {
        return std::ranges::none_of(sweep_.parameters[i].numbers,
                                    [](double x) { return std::isnan(x); });
    }

    template <class Suits>
    std::optional<std::size_t> take(Suits suits) {
        const auto found = std::ranges::find_if(rest_, suits);
        if (found == rest_.end()) {
            return std::nullopt;
        }
        const std::size_t parameter = *found;
        rest_.erase(found);
        return parameter;
    }

    [[nodiscard]] std::string setting(std::size_t parameter, std::size_t value) const {
        return sweep_.parameters[parameter].name + " = " +
               sweep_.parameters[parameter].values[value];
    }

    [[nodiscard]] double x_of(const GridPosition& at) const {
        if (!along_) {
            return 0;
        }
        const std::size_t value = at[*along_];
        return is_numeric(*along_) ? sweep_.parameters[*along_].numbers[value]
                                   : static_cast<double>(value);
    }

    [[nodiscard]] Plot empty_plot(std::size_t metric, const GridPosition& at) const {
        Plot plot{sweep_.metrics[metric], along_ ? sweep_.parameters[*along_].name : ""};
        for (const std::size_t i : rest_) {
            plot.title += ", " + setting(i, at[i]);
        }
        if (!along_) {
            plot.categories = {"all runs"};
        } else if (!is_numeric(*along_)) {
            plot.categories = sweep_.parameters[*along_].values;
        }
        plot.series.resize(lines_ ? count_of(*lines_) : 1);
        for (std::size_t i = 0; lines_ && i != plot.series.size(); ++i) {
            plot.series[i].name = setting(*lines_, i);
        }
        return plot;
    }

    const SweepTable& sweep_;
    std::vector<std::size_t> varied_;
    std::optional<std::size_t> along_;
    std::optional<std::size_t> lines_;
    std::vector<std::size_t> rest_;
};

std::string means_html(const SweepTable& sweep, const std::vector<std::size_t>& varied) {
    TableCells rows(1);
    for (const std::size_t i : varied) {
        rows[0].push_back(sweep.parameters[i].name);
    }
    rows[0].emplace_back("runs");
    rows[0].insert(rows[0].end(), sweep.metrics.begin(), sweep.metrics.end());
    for (const auto& [at, point] : sweep.points) {
        if (rows.size() > max_table_rows) {
            return table(rows) + note("These are the first 2,000 points.");
        }
        std::vector<std::string>& row = rows.emplace_back();
        for (const std::size_t i : varied) {
            row.push_back(sweep.parameters[i].values[at[i]]);
        }
        row.push_back(std::to_string(point.runs));
        for (const Sample& sample : point.metrics) {
            const std::optional<double> margin = sample.margin();
            row.push_back(sample.size() == 0 ? "" : short_number(sample.mean()));
            row.back() += margin ? " \u00B1 " + short_number(*margin) : "";
            if (sample.size() != 0 && sample.size() != point.runs) {
                row.back() += " (of " + std::to_string(sample.size()) + ')';
            }
        }
    }
    return table(rows);
}

std::string metrics_section(const SweepTable& sweep) {
    const PlotLayout arrangement{sweep};
    std::vector<Plot> plots;
    bool some_left_out = false;
    for (std::size_t metric = 0; metric != sweep.metrics.size(); ++metric) {
        std::vector<Plot> own = arrangement.plots_of(metric);
        some_left_out = some_left_out || own.size() > max_plots_a_metric;
        own.resize(std::min(own.size(), max_plots_a_metric));
        plots.insert(plots.end(), own.begin(), own.end());
    }
    return section(
        "Metrics",
        note("Means over seeds, with 95% confidence intervals.") + plots_html(plots) +
            (some_left_out ? note("Only the first 24 plots of each metric are shown.") : "") +
            collapsible("The same as a table", means_html(sweep, arrangement.varied())));
}

}  // namespace

std::string sweep_page(const std::vector<Model>& models, const std::vector<platform::File>& files) {
    const SweepTable sweep{models, files};
    std::vector<std::pair<std::string, std::string>> about{{"runs", std::to_string(sweep.runs)}};
    for (const SweepTable::Parameter& parameter : sweep.parameters) {
        const std::size_t count = parameter.values.size();
        about.emplace_back(parameter.name, count <= 10 ? join(parameter.values)
                                                       : std::to_string(count) + " values");
    }
    std::string html = facts(about);
    if (sweep.cut_off != 0) {
        html += warning("Rows that are cut off, and left out: " + std::to_string(sweep.cut_off));
    }
    if (sweep.failed != 0) {
        TableCells rows = sweep.first_failures;
        rows.insert(rows.begin(), {"seed", "parameters", "error"});
        html += warning("Runs that failed, and are left out: " + std::to_string(sweep.failed)) +
                collapsible("The first of them", table(rows));
    }
    html += metrics_section(sweep);
    if (sweep.has_rejections) {
        html += rejections_section(sweep.reasons, sweep.rejected);
    }
    return page(sweep.model.empty() ? "A sweep" : "A sweep of " + sweep.model,
                html + schedule_section(model_named(models, sweep.model)));
}

}  // namespace takt::frontend
