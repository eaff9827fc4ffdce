#include "experiment/output/output_files.hpp"
#include "experiment/sweep/series_file.hpp"
#include "experiment/sweep/sweep_file.hpp"
#include "experiment/sweep/sweep_row.hpp"

#include <takt/text.hpp>

#include <spdlog/logger.h>

namespace takt {

using namespace frontend;

struct Sweep::State {
    State(const Model& model, SweepOptions asked)
        : options{std::move(asked)}, experiment{model, options} {}

    void check_paths() const {
        OutputFiles files;
        for (const auto& [path, option] :
             {std::pair{options.from, "--from"}, {options.design_file, "--design"}}) {
            path ? files.protect_input(*path, option) : void();
        }
        for (const TypeFile& population : options.populations) {
            files.protect_input(population.path, "--init");
        }
        std::vector<Series> outputs = experiment.series();
        outputs.insert(outputs.begin(), {options.out, "--out", {}});
        for (const Series& each : outputs) {
            OutputFiles::require_file(each.path, each.option);
            files.protect(each.path, each.option);
        }
    }

    /// Keeps only the runs that every file has. A run with no events is therefore done again.
    void keep_whole_runs() {
        for (std::uint64_t run = 0; run != experiment.grid().runs(); ++run) {
            if (!file->has(run) || !std::ranges::all_of(series, [&](const SeriesFile& each) {
                    return each.has(run);
                })) {
                file->forget(run);
                std::ranges::for_each(series, [&](SeriesFile& each) { each.forget(run); });
            }
        }
        rewrite();
    }

    void rewrite() {
        opened().rewrite();
        std::ranges::for_each(series, &SeriesFile::rewrite);
    }

    void warn(const std::string& warning) const {
        if (!warning.empty()) {
            (options.logger ? options.logger : default_logger())
                ->warn("{}", escape_controls(warning));
        }
    }

    SweepFile& opened() { return file ? *file : throw Error{"this sweep is not open"}; }

    void check_number(std::uint64_t number) const {
        if (number >= experiment.grid().runs()) {
            throw Error{"this sweep has no run " + std::to_string(number)};
        }
    }

    SweepOptions options;
    Experiment experiment;
    std::optional<SweepFile> file;
    std::vector<SeriesFile> series;
    SweepResult result;
    std::uint64_t left = 0;
};

Sweep::Sweep(const Model& model, SweepOptions options)
    : state_{std::make_unique<State>(model, std::move(options))} {}
Sweep::Sweep(Sweep&& other) noexcept = default;
Sweep& Sweep::operator=(Sweep&& other) noexcept = default;
Sweep::~Sweep() = default;

std::string Sweep::name() const {
    const SweepGrid& grid = state_->experiment.grid();
    std::string text = state_->experiment.name() + std::to_string(grid.seeds());
    for (std::uint64_t run = 0; run != grid.runs(); run += grid.seeds()) {
        text = hexadecimal(digest(text + parameter_cells(grid.parameters_of(run))));
    }
    return text;
}

std::vector<std::uint64_t> Sweep::open() {
    State& self = *state_;
    self.check_paths();
    self.series.clear();
    self.warn(self.file.emplace(self.options.out, self.experiment).warning());
    for (const Series& each : self.experiment.series()) {
        self.warn(self.series.emplace_back(each, self.experiment).warning());
    }
    for (const std::string& warning : self.experiment.warnings()) {
        self.warn(warning);
    }
    self.keep_whole_runs();
    self.result = {};
    std::vector<std::uint64_t> missing;
    const SweepGrid& grid = self.experiment.grid();
    for (std::uint64_t run = 0; run != grid.runs(); ++run) {
        if (!grid.is_in_shard(run)) {
            continue;
        }
        ++self.result.runs;
        if (self.file->has(run)) {
            ++self.result.kept;
        } else if (grid.first_like(run) == run) {
            missing.push_back(run);
        }
    }
    self.left = missing.size();
    return missing;
}

std::optional<std::string> Sweep::run(std::uint64_t number,
                                      const std::function<bool()>& goes_on) const {
    state_->check_number(number);
    const std::vector<std::string> results = state_->experiment.results_of(number, goes_on);
    if (results.empty()) {
        return std::nullopt;
    }
    std::string bytes;
    append_value(bytes, ValueView::of(results));
    return bytes;
}

void Sweep::add(std::uint64_t number, std::string_view result) {
    State& self = *state_;
    self.check_number(number);
    const Value value = take_value(type_of<std::vector<std::string>>(), result);
    const auto& results = value.as<std::vector<std::string>>();
    if (self.opened().has(number) || results.size() != self.series.size() + 1) {
        throw Error{"this sweep does not need that result for run " + std::to_string(number)};
    }
    for (std::size_t i = 0; i != self.series.size(); ++i) {
        self.series[i].add(number, results[i + 1]);
    }
    self.file->add(number, results[0]);
    self.result.failed += row_has_error(results[0]) ? 1U : 0U;
    if (self.options.on_progress) {
        self.options.on_progress(self.result.runs - --self.left, self.result.runs);
    }
}

SweepResult Sweep::finish() {
    state_->rewrite();
    state_->file.reset();
    state_->series.clear();
    return state_->result;
}

SweepResult sweep(const Model& model, const SweepOptions& options, const Ranks& ranks) {
    std::optional<Sweep> whole;
    ranks.agree([&] { return whole.emplace(model, options).name(); });
    Jobs jobs;
    ranks.agree([&] {
        jobs.numbers = ranks.leads() ? whole->open() : std::vector<std::uint64_t>{};
        return "";
    });
    jobs.work = [&](std::uint64_t run) { return *whole->run(run); };
    jobs.done = [&](std::uint64_t run, const std::string& result) { whole->add(run, result); };
    ranks.distribute(jobs, options.threads);
    return ranks.leads() ? whole->finish() : SweepResult{};
}

}  // namespace takt
