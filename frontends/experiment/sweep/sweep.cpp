#include "experiment/output/output_files.hpp"
#include "experiment/sweep/sweep_file.hpp"
#include "experiment/sweep/sweep_row.hpp"

#include <takt/text.hpp>

#include <spdlog/logger.h>

#include <mutex>

namespace takt {
namespace {

using namespace frontend;

/// Hashes the executable, because rules are code and nothing else shows whether they have changed.
/// The build id that a save holds is not enough, since not every linker writes one.
std::string program_digest() {
    return hexadecimal(digest(platform::program_bytes()));
}

/// Everything that a rank (one process of the sweep) needs to do any run.
class Experiment {
public:
    Experiment(const Model& model, const SweepOptions& asked)
        : model_{model},
          ticks_{tick_limit(model, asked.ticks)},
          from_save_{asked.from.has_value()},
          start_{from_save_ ? model.resume(Archive::open(*asked.from), options())
                            : Simulation{model.rules(), options()}},
          grid_{model, model.parameters_in(start_.world()), asked},
          name_{'x' + hexadecimal(
                          digest((ticks_ ? std::to_string(*ticks_) : "") + ' ' + program_digest() +
                                 hexadecimal(Archive::from_bytes(start_.save()).digest())))} {}

    [[nodiscard]] const SweepGrid& grid() const { return grid_; }

    /// A digest of everything that a row depends on, except its seed and parameters.
    [[nodiscard]] const std::string& name() const { return name_; }

    [[nodiscard]] std::string row_for(std::uint64_t run) const {
        const Value parameters = grid_.parameters_of(run);
        try {
            Simulation sim = start(grid_.seed_of(run), parameters);
            RunSummary summary;
            for (std::uint64_t done = 0; done != ticks_ && !model_.has_ended(sim.world()); ++done) {
                summary.add(sim.tick());
            }
            summary.finish(model_, sim.world());
            return sweep_row(parameters, summary, name_);
        } catch (const std::exception& error) {
            return sweep_row(model_, grid_.seed_of(run), parameters, name_, error.what());
        } catch (...) {
            return sweep_row(model_, grid_.seed_of(run), parameters, name_, exception_text());
        }
    }

private:
    static Options options() { return {.threads = 1, .logger = silent_logger()}; }

    [[nodiscard]] Simulation start(Seed seed, ValueView parameters) const {
        std::unique_lock lock{mutex_};
        Simulation sim = start_.fork(seed);
        lock.unlock();
        if (!from_save_) {
            model_.run_setup(sim, parameters);
            model_.run_population(sim);
        } else if (!grid_.changed().empty()) {
            model_.change_parameters(sim, parameters);
        }
        return sim;
    }

    const Model& model_;
    std::optional<std::uint64_t> ticks_;
    bool from_save_;
    mutable std::mutex mutex_;
    Simulation start_;
    SweepGrid grid_;
    std::string name_;
};

/// Distributes the runs of this shard that the file lacks, and writes their rows.
SweepResult lead_sweep(const Ranks& ranks, const SweepOptions& options,
                       const Experiment& experiment, SweepFile& file) {
    Jobs jobs;
    SweepResult result;
    for (std::uint64_t run = 0; run != experiment.grid().runs(); ++run) {
        if (experiment.grid().is_in_shard(run)) {
            file.row(run).empty() ? jobs.numbers.push_back(run) : void(++result.kept);
        }
    }
    result.runs = result.kept + jobs.numbers.size();
    std::uint64_t done = result.kept;
    jobs.work = [&](std::uint64_t run) { return experiment.row_for(run); };
    jobs.done = [&](std::uint64_t run, std::string row) {
        result.failed += row_has_error(row) ? 1U : 0U;
        file.add(run, std::move(row));
        if (options.on_progress) {
            options.on_progress(++done, result.runs);
        }
    };
    ranks.distribute(jobs, options.threads);
    file.finish();
    return result;
}

/// Returns the options that determine the runs and their numbers, for ranks to compare.
std::string grid_text(const SweepOptions& options) {
    std::string text = std::to_string(options.seeds);
    for (const auto& [name, values] : options.variations) {
        text += '\n' + name + '=' + join(values);
    }
    for (const auto& [name, value] : options.settings) {
        text += '\n' + name + '=' + value;
    }
    return text;
}

}  // namespace

SweepResult sweep(const Model& model, const SweepOptions& options, const Ranks& ranks) {
    std::optional<Experiment> experiment;
    std::optional<SweepFile> file;
    ranks.agree([&] { return experiment.emplace(model, options).name() + grid_text(options); });
    ranks.agree([&] {
        OutputFiles::require_file(options.out, "--out");
        if (options.from) {
            OutputFiles files;
            files.protect_input(*options.from, "--from");
            files.protect(options.out, "--out");
        }
        if (ranks.leads()) {
            file.emplace(options.out, sweep_header(model), experiment->name(), experiment->grid());
        }
        return "";
    });
    if (!ranks.leads()) {
        ranks.distribute({.work = [&](std::uint64_t run) { return experiment->row_for(run); }},
                         options.threads);
        return {};
    }
    const std::shared_ptr<spdlog::logger> logger =
        options.logger ? options.logger : default_logger();
    if (!file->copy().empty()) {
        logger->warn("{} held rows that are not of this sweep: it is kept as {}", options.out,
                     file->copy());
    }
    for (const std::string& parameter : experiment->grid().changed()) {
        if (const auto warning = warning_if_too_late(model, parameter);
            options.from && !warning.empty()) {
            logger->warn("{}", warning);
        }
    }
    return lead_sweep(ranks, options, *experiment, *file);
}

}  // namespace takt
