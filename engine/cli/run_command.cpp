#include "cli/input/action_reader.hpp"
#include "cli/input/population.hpp"
#include "cli/live/live_run.hpp"
#include "cli/output/observations.hpp"
#include "cli/output/progress_bar.hpp"
#include "cli/output/receipt_file.hpp"
#include "cli/output/run_summary.hpp"
#include "cli/output/trace_writer.hpp"
#include "cli/run_arguments.hpp"
#include "cli/shocks.hpp"
#include "files/replacement.hpp"
#include "format/catalog.hpp"
#include "simulation/simulation_state.hpp"
#include "text/words.hpp"

#include <takt/json.hpp>

#include <spdlog/logger.h>
#include <spdlog/sinks/ostream_sink.h>

#include <atomic>

namespace takt::detail {
namespace {

/// A longer wait for the next input is a timestamp taken for a tick, and would look like a hang.
constexpr std::uint64_t max_idle_ticks = 100'000'000;

std::shared_ptr<spdlog::logger> logger_for(const Console& console) {
    auto logger = std::make_shared<spdlog::logger>(
        "takt", std::make_shared<spdlog::sinks::ostream_sink_mt>(console.err));
    logger->set_pattern((console.err_is_terminal ? erase_line : "") + std::string{"%l: %v"});
    return logger;
}

/// Freeing a large world row by row can take a fifth of a run, and the end of the process does it
/// at once. Only the last world is kept, in case the process goes on to other runs.
void keep_until_exit(const World& world) {
    static std::atomic<const World*> kept = nullptr;
    delete kept.exchange(new World{world});
}

/// One run of a model, from its arguments to its files.
class Run {
public:
    Run(const Model& model, const RunArguments& arguments, const Console& console)
        : model_{model},
          console_{console},
          logger_{logger_for(console)},
          sim_{start(arguments)},
          first_tick_{sim_.world().tick()},
          ticks_{(arguments.inputs || arguments.live) && !arguments.ticks
                     ? std::nullopt
                     : parse_ticks(model, arguments.ticks)},
          shocks_{model, sim_.world(), arguments.shocks},
          outlasts_inputs_{arguments.live} {
        summary_.log = [this](const std::string& message) {
            logger_->error("{}", visible(message));
        };
        warn(shocks_.warnings());
        if (arguments.watch && !state_of(sim_).plan->settings.storage.sources.has_main) {
            throw Error{"--watch needs a .lua file as the model"};
        }
        if (arguments.watch || arguments.live) {
            live_.emplace(sim_, arguments, *logger_);
        }
        open_files(arguments);
    }

    /// Only bad input takes the recording back.
    const RunSummary& run() {
        try {
            run_and_write();
        } catch (const WriteFailure&) {
            files_.keep_recording();
            throw;
        } catch (const std::bad_alloc&) {
            files_.keep_recording();
            throw;
        }
        return summary_;
    }

private:
    void run_and_write() {
        keep_files_despite([&] { run_ticks(); });
        if (has_inputs() && !broke_off_) {
            logger_->warn(
                "{} ended the run before the inputs did: line {} and those after it were not run",
                model().has_ended(sim_.world()) ? "the model"
                : goes_on()                     ? "a request to stop"
                                                : "--ticks",
                inputs_->line());
        }
        if (const std::optional<std::uint64_t> tick = shocks_.next_tick()) {
            logger_->warn("--at {}: the run ended before that tick", *tick);
        }
        report_bad_rows();
        warn(observations_->warnings());
        summary_.finish(model(), sim_.world());
        if (dump_ != nullptr) {
            write_json(*dump_, sim_.world());
        }
        if (save_ != nullptr) {
            *save_ << sim_.save();
        }
        sim_.stop_recording();
        if (trace_) {
            trace_->finish();
        }
        if (console_.is_from_main) {
            keep_until_exit(sim_.world());
        }
        files_.commit();
    }

    /// What has been done to a live run cannot be done again, so an error only ends it.
    template <class Step>
    void keep_files_despite(const Step& step) {
        try {
            step();
        } catch (const Error& error) {
            if (!live_) {
                throw;
            }
            logger_->error("{}", visible(error.what()));
            ++summary_.failures;
            broke_off_ = true;
        }
    }

    void warn(const std::vector<std::string>& warnings) const {
        for (const std::string& warning : warnings) {
            if (!warning.empty()) {
                logger_->warn("{}", visible(warning));
            }
        }
    }

    [[nodiscard]] Simulation start(const RunArguments& arguments) {
        const Options options{.seed = parse_count("--seed", arguments.seed.value_or("0")),
                              .threads = parse_threads(arguments.threads),
                              .logger = logger_,
                              .timed = arguments.trace.has_value(),
                              .check_determinism = arguments.check_determinism};
        const std::vector<Setting> settings = parse_settings(model_, arguments.settings);
        if (arguments.resume) {
            return resume(arguments, options, settings);
        }
        Simulation sim{model_.rules(), options};
        model_.run_setup(sim, with_settings(model_.defaults(), settings));
        if (arguments.populations.empty()) {
            model_.run_population(sim);
        } else {
            EntityNames names{sim, [this](const std::string& warning) { warn({warning}); }};
            warn(load_population(sim, arguments, names, files_));
        }
        return sim;
    }

    [[nodiscard]] Simulation resume(const RunArguments& arguments, const Options& options,
                                    const std::vector<Setting>& settings) const {
        const Archive archive = Archive::open(*arguments.resume);
        Simulation sim = model_.resume(archive, options);
        if (archive.is_cut_off()) {
            warn({archive.defect()});
        }
        if (arguments.seed) {
            sim = sim.fork(options.seed);
        }
        for (const Setting& setting : settings) {
            warn({warning_if_too_late(model_, setting.name)});
        }
        if (!settings.empty()) {
            model_.change_parameters(sim,
                                     with_settings(parameters_in(model_, sim.world()), settings));
        }
        return sim;
    }

    void open_files(const RunArguments& arguments) {
        if (arguments.inputs) {
            const InputLayout layout = parse_layout(arguments);
            inputs_.emplace(*arguments.inputs, model_, layout, sim_, names_);
            summary_.bad_rows = layout.skips_bad_rows ? std::optional{0U} : std::nullopt;
            files_.protect_input(*arguments.inputs, "--inputs");
            warn(inputs_->warnings());
            skip_past_inputs();
        }
        // Only --save may replace the file that is resumed.
        if (arguments.resume &&
            !(arguments.save && resolved(*arguments.save) == resolved(*arguments.resume))) {
            files_.protect_input(*arguments.resume, "--resume");
        }
        if (arguments.save) {
            OutputFiles::require_file(*arguments.save, "--save");
            save_ = &files_.open(*arguments.save, "--save");
        }
        if (arguments.receipts) {
            receipts_.emplace(files_.open(*arguments.receipts, "--receipts"));
        }
        Catalog catalog{state_of(sim_).plan, *storage_of(sim_.world())};
        observations_.emplace(model_, arguments, catalog, sim_.world(), files_);
        if (arguments.dump) {
            dump_ = &files_.open(*arguments.dump, "--dump");
        }
        if (arguments.trace) {
            trace_.emplace(files_.open(*arguments.trace, "--trace"), model_.name());
        }
        if (arguments.record) {
            const RecordOptions::Detail detail = parse_detail(arguments);
            files_.record_to(*arguments.record, "--record",
                             [&] { sim_.record(*arguments.record, {.detail = detail}); });
        }
    }

    /// So that a run can be resumed with the file that it began with.
    void skip_past_inputs() {
        std::uint64_t skipped = 0;
        for (; has_inputs() && inputs_->tick() <= first_tick_; ++skipped) {
            inputs_->advance();
        }
        const std::string last = std::to_string(first_tick_);
        if (first_tick_ != 0 && has_inputs() && !inputs_->has_ticks()) {
            logger_->warn("the inputs have no tick column, so all of them run, from tick {}",
                          first_tick_ + 1);
        }
        if (skipped != 0 && !has_inputs()) {
            inputs_->fail("every row is for a tick up to " + last +
                          ", which has run: a resumed run goes on counting");
        }
        if (skipped != 0) {
            logger_->warn("{} rows are for ticks up to {}, which have run, and were left out",
                          skipped, last);
        }
    }

    [[nodiscard]] bool has_inputs() const { return inputs_ && !inputs_->at_end(); }

    [[nodiscard]] std::uint64_t done() const { return sim_.world().tick() - first_tick_; }

    [[nodiscard]] bool goes_on() const {
        return (ticks_ ? done() != *ticks_ : !inputs_ || has_inputs() || outlasts_inputs_) &&
               !model().has_ended(sim_.world());
    }

    /// As reloads have left it.
    [[nodiscard]] const Model& model() const {
        return *state_of(sim_).plan->settings.storage.model;
    }

    [[nodiscard]] std::optional<double> progress() const {
        if (ticks_) {
            return static_cast<double>(done()) / static_cast<double>(*ticks_);
        }
        return inputs_ ? std::optional{inputs_->progress()} : std::nullopt;
    }

    void run_ticks() {
        ProgressBar bar{console_.err_is_terminal ? &console_.err : nullptr};
        while (goes_on() && (!live_ || live_->wait_for_turn())) {
            const std::uint64_t tick = sim_.world().tick() + 1;
            shocks_.apply(sim_);
            if (!submit_inputs(tick) && !goes_on()) {
                break;  // The last rows were all bad.
            }
            const TickReport& report = run_tick();
            summary_.add(report);
            if (receipts_) {
                receipts_->write(report);
            }
            observations_->write(report, sim_.world(),
                                 [&] { return summary_.measure(model(), sim_.world()); });
            if (live_) {
                live_->ticked(report);
            }
            if (bar.due()) {
                bar.draw(progress(), "tick " + std::to_string(tick));
            }
        }
    }

    const TickReport& run_tick() {
        if (!trace_) {
            return sim_.tick();
        }
        const auto start = TraceWriter::Clock::now();
        const TickReport& report = sim_.tick();
        trace_->add(report, start);
        return report;
    }

    /// Whether there were any.
    bool submit_inputs(std::uint64_t tick) {
        const std::uint64_t before = submitted_;
        for (; has_inputs() && inputs_->tick() == tick; inputs_->advance()) {
            try {
                inputs_->submit();
            } catch (const BadRow& row) {
                if (!summary_.bad_rows) {
                    throw;
                }
                skip(row);
                continue;
            }
            ++submitted_;
            if (receipts_) {
                receipts_->submitted(inputs_->line());
            }
        }
        if (!ticks_ && has_inputs() && inputs_->tick() - tick > max_idle_ticks) {
            inputs_->fail("tick " + std::to_string(inputs_->tick()) +
                          " is over 100,000,000 ticks away: if these are times or ids, rename the "
                          "column and give it to --batch-by; to run that long, give --ticks");
        }
        return submitted_ != before;
    }

    void skip(const BadRow& row) {
        if (++*summary_.bad_rows == 1) {
            first_bad_row_ = row.what();
        }
        if (receipts_) {
            receipts_->skipped(inputs_->line(), row.problem());
        }
    }

    /// A file with no good row is not the one that was meant, or needs a `--map`.
    void report_bad_rows() const {
        if (summary_.bad_rows.value_or(0) == 0) {
            return;
        }
        if (submitted_ == 0 && !has_inputs()) {
            throw Error{first_bad_row_ + ". No row of the file can be read"};
        }
        logger_->warn("bad rows were skipped: {}. The first is {}", *summary_.bad_rows,
                      visible(first_bad_row_));
    }

    const Model& model_;
    const Console& console_;
    std::shared_ptr<spdlog::logger> logger_;
    OutputFiles files_;
    Simulation sim_;
    std::uint64_t first_tick_;            // The last that had run before this run.
    std::optional<std::uint64_t> ticks_;  // Without a number, the inputs or the model end it.
    Shocks shocks_;
    bool outlasts_inputs_;
    bool broke_off_ = false;
    std::optional<LiveRun> live_;
    EntityNames names_{sim_, [this](const std::string& warning) { warn({warning}); }};
    std::optional<ActionReader> inputs_;
    std::uint64_t submitted_ = 0;
    std::string first_bad_row_;
    std::optional<ReceiptFile> receipts_;
    std::optional<Observations> observations_;
    std::ostream* dump_ = nullptr;
    std::ostream* save_ = nullptr;
    std::optional<TraceWriter> trace_;
    RunSummary summary_;
};

}  // namespace

int run_model(const Model& model, const RunArguments& arguments, const Console& console) {
    Run run{model, arguments, console};
    const RunSummary& summary = run.run();
    arguments.json ? summary.print_json(console.out) : summary.print(console.out);
    return summary.failures != 0 ? 1 : 0;
}

}  // namespace takt::detail
