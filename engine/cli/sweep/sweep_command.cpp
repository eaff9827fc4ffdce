#include "cli/output/output_files.hpp"
#include "cli/output/progress_bar.hpp"
#include "cli/run_arguments.hpp"
#include "cli/spread/spread.hpp"
#include "cli/sweep/sweep_file.hpp"
#include "cli/sweep/sweep_row.hpp"
#include "format/blocks.hpp"
#include "schedule/log.hpp"
#include "text/words.hpp"
#include "transaction/exception_text.hpp"
#include "types/digest.hpp"

#include <mutex>

namespace takt::detail {
namespace {

/// Rules are code, so only the program itself shows whether they have changed. The build id that a
/// save holds will not do, as not every linker writes one.
std::string program_digest() {
    const char* const path = "/proc/self/exe";
    std::error_code ignored;
    return std::filesystem::exists(path, ignored)
               ? hexadecimal(digest(Descriptor::open_to_read(path).read_all()))
               : "";
}

/// Another version of zstd may compress the same save to other bytes.
std::string uncompressed(std::string save) {
    Source source{"the start", {}, std::move(save)};
    source.size = source.bytes.size();
    BlockReader blocks{source};
    std::string all;
    for (std::string section; blocks.next(&section) != Section::end;) {
        all += section;
    }
    return all;
}

/// What every rank needs to do any run.
class Experiment {
public:
    Experiment(const Model& model, const SweepArguments& arguments)
        : model_{model},
          ticks_{parse_ticks(model, arguments.ticks)},
          from_save_{arguments.from.has_value()},
          start_{from_save_ ? model.resume(Archive::open(*arguments.from), options())
                            : Simulation{model.rules(), options()}},
          design_{model, parameters_in(model, start_.world()), arguments},
          name_{'x' + hexadecimal(digest((ticks_ ? std::to_string(*ticks_) : "") + ' ' +
                                         program_digest() + uncompressed(start_.save())))} {}

    [[nodiscard]] const Design& design() const { return design_; }

    /// All that a row depends on, but for its seed and parameters.
    [[nodiscard]] const std::string& name() const { return name_; }

    [[nodiscard]] std::string row_for(std::uint64_t run) const {
        const Value parameters = design_.parameters_of(run);
        try {
            Simulation sim = start(design_.seed_of(run), parameters);
            RunSummary summary;
            for (std::uint64_t done = 0; done != ticks_ && !model_.has_ended(sim.world()); ++done) {
                summary.add(sim.tick());
            }
            summary.finish(model_, sim.world());
            return sweep_row(parameters, summary, name_);
        } catch (const std::exception& error) {
            return sweep_row(model_, design_.seed_of(run), parameters, name_, error.what());
        } catch (...) {
            return sweep_row(model_, design_.seed_of(run), parameters, name_, exception_text());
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
        } else if (!design_.changed().empty()) {
            model_.change_parameters(sim, parameters);
        }
        return sim;
    }

    const Model& model_;
    std::optional<std::uint64_t> ticks_;
    bool from_save_;
    mutable std::mutex mutex_;
    Simulation start_;
    Design design_;
    std::string name_;
};

/// A bar on a terminal, and a line now and then in a job's log.
class SweepProgress {
public:
    SweepProgress(const Console& console, std::uint64_t runs, std::uint64_t done)
        : console_{console},
          bar_{console.err_is_terminal ? &console.err : nullptr},
          runs_{runs},
          done_{done} {}

    void add_one() {
        const std::string place =
            std::to_string(++done_) + " of " + std::to_string(runs_) + " runs";
        if (bar_.due()) {
            bar_.draw(static_cast<double>(done_) / static_cast<double>(runs_), place);
        } else if (!console_.err_is_terminal && (done_ == runs_ || Clock::now() >= next_line_)) {
            console_.err << place << std::endl;
            next_line_ = Clock::now() + std::chrono::seconds{10};
        }
    }

private:
    using Clock = std::chrono::steady_clock;

    const Console& console_;
    ProgressBar bar_;
    std::uint64_t runs_;
    std::uint64_t done_;
    Clock::time_point next_line_ = Clock::now() + std::chrono::seconds{2};
};

/// Does the runs of its shard that the file lacks, and gives the exit status.
int lead_sweep(const Ranks& ranks, unsigned threads, const Experiment& experiment, SweepFile& file,
               const Console& console) {
    Jobs jobs;
    std::uint64_t kept = 0;
    for (std::uint64_t run = 0; run != experiment.design().runs(); ++run) {
        if (experiment.design().is_in_shard(run)) {
            file.row(run).empty() ? jobs.numbers.push_back(run) : void(++kept);
        }
    }
    const std::uint64_t runs = kept + jobs.numbers.size();
    std::uint64_t failed = 0;
    {
        SweepProgress progress{console, runs, kept};
        jobs.work = [&](std::uint64_t run) { return experiment.row_for(run); };
        jobs.done = [&](std::uint64_t run, std::string row) {
            failed += row_has_error(row) ? 1U : 0U;
            file.add(run, std::move(row));
            progress.add_one();
        };
        spread(ranks, threads, jobs);
    }
    file.finish();
    console.out << runs << (runs == 1 ? " run" : " runs");
    if (kept != 0) {
        console.out << ", " << kept << " of them kept from before";
    }
    console.out << (failed == 0 ? ""
                                : "; " + std::to_string(failed) + " failed: see column \"error\"")
                << '\n';
    return failed == 0 ? 0 : 1;
}

int sweep_on(const Ranks& ranks, const Model& model, const SweepArguments& arguments,
             const Console& console) {
    std::optional<Experiment> experiment;
    std::optional<SweepFile> file;
    std::string name;
    unsigned threads = 0;
    agree(ranks, [&] {
        threads = parse_threads(arguments.threads);
        name = experiment.emplace(model, arguments).name();
        return name + join({arguments.seeds, join(arguments.variations), join(arguments.settings)});
    });
    agree(ranks, [&] {
        OutputFiles::require_file(arguments.out, "--out");
        if (arguments.from) {
            OutputFiles files;
            files.protect_input(*arguments.from, "--from");
            files.protect(arguments.out, "--out");
        }
        if (ranks.leads()) {
            file.emplace(arguments.out, sweep_header(model), name, experiment->design());
        }
        return "";
    });
    if (!ranks.leads()) {
        spread(ranks, threads,
               {{}, [&](std::uint64_t run) { return experiment->row_for(run); }, {}});
        return 0;
    }
    if (!file->copy().empty()) {
        console.err << "warning: " << arguments.out
                    << " held rows that are not of this sweep: it is kept as " << file->copy()
                    << '\n';
    }
    for (const std::string& parameter : experiment->design().changed()) {
        if (const auto warning = warning_if_too_late(model, parameter);
            arguments.from && !warning.empty()) {
            console.err << "warning: " << warning << '\n';
        }
    }
    return lead_sweep(ranks, threads, *experiment, *file, console);
}

}  // namespace

int sweep_model(const Model& model, const SweepArguments& arguments, const Console& console) {
    // With --shard, each process of a job has its own share and its own file.
    const Ranks ranks = arguments.shard ? Ranks{} : Ranks::join();
    return lead_or_follow(
        ranks, console, [&](const Console& own) { return sweep_on(ranks, model, arguments, own); });
}

}  // namespace takt::detail
