// The page for files that `--metrics` wrote. A run's file is one line in each plot. A sweep's file
// has a line for each setting, which is the mean over its seeds.

#include "experiment/report/cells.hpp"
#include "experiment/report/html.hpp"
#include "experiment/report/sections.hpp"
#include "experiment/report/sweep_table.hpp"
#include "input/unicode.hpp"

namespace takt::frontend {
namespace {

class MetricsFiles {
public:
    void read(const platform::File& file) {
        Cells cells{file, {"tick", "run"}, 1};
        std::vector<std::string> parameters;
        const std::vector<std::string> own = sort_columns(cells, parameters);
        if (!names.empty() && !std::ranges::is_permutation(own, names)) {
            throw Error{file.name() + ": its columns are not those of the files before it"};
        }
        names = names.empty() ? own : names;
        seen_.resize(names.size());
        const bool is_sweep = cells.has(run);
        std::vector<std::string> columns = parameters;
        columns.insert(columns.end(), names.begin(), names.end());
        cells.add_columns(columns);
        std::map<std::string, std::set<std::uint64_t>> ticks_of_runs;
        while (cells.next()) {
            std::vector<std::string> setting;
            setting.reserve(parameters.size());
            for (const std::string& parameter : parameters) {
                setting.push_back(parameter + " = " + cells.text(first_other + setting.size()));
            }
            if (!ticks_of_runs[cells.text(run)].insert(cells.count(tick)).second) {
                cells.fail("tick " + cells.text(tick) +
                           " has two rows, so this is not a file that --metrics wrote");
            }
            add_row(cells,
                    !is_sweep         ? file.name()
                    : setting.empty() ? "all runs"
                                      : join(setting),
                    first_other + parameters.size());
        }
        if (ticks_of_runs.empty()) {
            throw Error{file.name() + ": there are no ticks to report"};
        }
        runs += ticks_of_runs.size();
    }

    struct Line {
        std::string name;
        std::map<std::uint64_t, std::vector<Sample>> ticks{};
    };

    std::vector<std::string> names;
    std::vector<Line> lines;
    std::set<std::string> lines_left_out;
    std::size_t runs = 0;

private:
    enum Column : std::size_t { tick, run, first_other };

    // In a sweep's file, the columns from "run" to "tick" say which run a row is of.
    static std::vector<std::string> sort_columns(const Cells& cells,
                                                 std::vector<std::string>& parameters) {
        std::vector<std::string> metrics;
        bool is_label = cells.has(run);
        for (const std::string& name : cells.names()) {
            const std::string plain = folded(name);
            is_label = is_label && plain != "tick";
            if (!name.empty() && plain != "tick" &&
                !(is_label && (plain == "run" || plain == "seed"))) {
                (is_label ? parameters : metrics).push_back(name);
            }
        }
        return metrics;
    }

    void add_row(const Cells& cells, const std::string& name, std::size_t first_metric) {
        auto line = std::ranges::find(lines, name, &Line::name);
        if (line == lines.end() && lines.size() == Plot::max_series) {
            lines_left_out.insert(name);
            return;
        }
        line = line == lines.end() ? lines.insert(line, {name}) : line;
        std::vector<Sample>& samples = line->ticks[cells.count(tick)];
        samples.resize(names.size());
        for (std::size_t i = 0; i != names.size(); ++i) {
            samples[i].add(cells.metric(first_metric + i, seen_[i]));
        }
    }

    std::vector<Cells::Seen> seen_;
};

/// The file does not name its model, but its columns may be the metrics of just one.
const Model* model_with(const std::vector<Model>& models, const std::vector<std::string>& metrics) {
    const auto has_them = [&](const Model& model) { return model.metric_names() == metrics; };
    return std::ranges::count_if(models, has_them) == 1 ? &*std::ranges::find_if(models, has_them)
                                                        : nullptr;
}

}  // namespace

bool holds_metrics(const platform::File& file) {
    const Cells sweep{file, {"seed", "hash"}, 2};
    return !(sweep.has(0) && sweep.has(1)) && Cells{file, {"tick"}, 1}.has(0);
}

std::string metrics_page(const std::vector<Model>& models,
                         const std::vector<platform::File>& files) {
    MetricsFiles all;
    for (const platform::File& file : files) {
        if (!holds_metrics(file)) {
            throw Error{file.name() + ": it has no column \"tick\", as the files before it have"};
        }
        all.read(file);
    }
    const Model* const model = model_with(models, all.names);
    std::vector<MetricHistory> metrics;
    for (const std::string& name : all.names) {
        MetricHistory history{name, model != nullptr ? model->metric_info(name) : MetricInfo{}};
        for (const auto& [line, ticks] : all.lines) {
            history.lines.push_back({line});
            for (const auto& [tick, samples] : ticks) {
                history.add(history.lines.size() - 1, tick, samples[metrics.size()].mean());
            }
        }
        metrics.push_back(std::move(history));
    }
    std::string html = facts({{files.size() == 1 ? "file" : "files", join(names_of(files))},
                              {"runs", std::to_string(all.runs)}});
    if (!all.lines_left_out.empty()) {
        std::vector<std::string> left_out{all.lines_left_out.begin(), all.lines_left_out.end()};
        if (left_out.size() > 40) {
            left_out.resize(40);
            left_out.emplace_back("and more");
        }
        html += warning("A plot has at most 8 lines. These " +
                        std::to_string(all.lines_left_out.size()) +
                        " are left out: " + join(left_out, "; ") + '.');
    }
    const std::string means =
        all.runs > all.lines.size() + all.lines_left_out.size()
            ? note("Each line is the mean over the seeds whose runs reached the tick.")
            : "";
    return page(model != nullptr ? "Metrics of " + model->name() : "Metrics",
                html + section("Metrics", means + history_html(metrics, {})));
}

}  // namespace takt::frontend
