#include "experiment/input/action_reader.hpp"
#include "experiment/input/population.hpp"
#include "experiment/output/observations.hpp"
#include "experiment/output/receipt_file.hpp"
#include "experiment/output/run_summary.hpp"
#include "experiment/output/trace_writer.hpp"
#include "experiment/shocks.hpp"

#include <takt/json.hpp>
#include <takt/platform.hpp>
#include <takt/text.hpp>

#include <spdlog/logger.h>

namespace takt {
namespace {

/// A longer gap before the next input suggests that timestamps were given as ticks, and the run
/// would appear to hang.
constexpr std::uint64_t max_idle_ticks = 100'000'000;

}  // namespace

using namespace frontend;

class Run::State {
public:
    State(Model model, RunOptions options)
        : model_{std::move(model)},
          options_{std::move(options)},
          logger_{options_.logger ? options_.logger : default_logger()},
          sim_{start()},
          first_tick_{sim_.world().tick()},
          ticks_{options_.inputs || options_.is_open_ended ? options_.ticks
                                                           : tick_limit(model_, options_.ticks)},
          shocks_{model_, sim_.world(), options_.shocks} {
        summary_.log = [this](const std::string& message) {
            logger_->error("{}", escape_controls(message));
        };
        warn(shocks_.warnings());
        if (options_.on_start) {
            options_.on_start(sim_);
        }
        open_files();
    }

private:
    friend Run;

    /// Runs `work`. Bad input discards the recording, but a lack of disk space or memory keeps it.
    template <class Work>
    auto keeping_recording(const Work& work) {
        try {
            return work();
        } catch (const platform::WriteFailure&) {
            files_.keep_recording();
            throw;
        } catch (const std::bad_alloc&) {
            files_.keep_recording();
            throw;
        }
    }

    void write_files() {
        if (has_inputs() && !broke_off_) {
            logger_->warn(
                "{} ended the run before the inputs did: line {} and those after it were not run",
                sim_.model()->has_ended(sim_.world()) ? "the model"
                : has_next_tick()                     ? "a request to stop"
                                                      : "--ticks",
                inputs_->line());
        }
        if (const std::optional<std::uint64_t> tick = shocks_.next_tick()) {
            logger_->warn("--at {}: the run ended before that tick", *tick);
        }
        report_bad_rows();
        warn(observations_->warnings());
        summary_.finish(*sim_.model(), sim_.world());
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
        files_.commit();
    }

    void warn(const std::vector<std::string>& warnings) const {
        for (const std::string& warning : warnings) {
            if (!warning.empty()) {
                logger_->warn("{}", escape_controls(warning));
            }
        }
    }

    [[nodiscard]] Simulation start() {
        const Options options{.seed = options_.seed.value_or(Seed{}),
                              .threads = options_.threads,
                              .logger = logger_,
                              .timed = options_.trace.has_value(),
                              .check_determinism = options_.check_determinism};
        const std::vector<ParsedSetting> settings = parse_settings(model_, options_.settings);
        if (options_.resume) {
            return resume(options, settings);
        }
        Simulation sim{model_.rules(), options};
        model_.run_setup(sim, with_settings(model_.defaults(), settings));
        if (options_.populations.empty()) {
            model_.run_population(sim);
        } else {
            EntityNames names{sim, [this](const std::string& warning) { warn({warning}); }};
            warn(load_population(sim, options_, names, files_));
        }
        return sim;
    }

    [[nodiscard]] Simulation resume(const Options& options,
                                    const std::vector<ParsedSetting>& settings) const {
        const Archive archive = Archive::open(*options_.resume);
        if (!options_.populations.empty()) {
            throw Error{"--resume goes on with the saved population, so leave out --init"};
        }
        Simulation sim = model_.resume(archive, options);
        if (archive.is_cut_off()) {
            warn({archive.defect()});
        }
        if (options_.seed) {
            sim = sim.fork(options.seed);
        }
        for (const ParsedSetting& setting : settings) {
            warn({warning_if_too_late(model_, setting.name)});
        }
        if (!settings.empty()) {
            model_.change_parameters(sim,
                                     with_settings(model_.parameters_in(sim.world()), settings));
        }
        return sim;
    }

    void open_files() {
        if (options_.inputs) {
            inputs_.emplace(model_, options_, sim_, names_);
            summary_.bad_rows = options_.inputs->skips_bad_rows ? std::optional{0U} : std::nullopt;
            files_.protect_input(options_.inputs->path, "--inputs");
            warn(inputs_->warnings());
            skip_past_inputs();
        }
        // Only --save may replace the file that is resumed.
        if (options_.resume && !(options_.save && platform::resolved(*options_.save) ==
                                                      platform::resolved(*options_.resume))) {
            files_.protect_input(*options_.resume, "--resume");
        }
        if (options_.save) {
            OutputFiles::require_file(*options_.save, "--save");
            save_ = &files_.open(*options_.save, "--save");
        }
        if (options_.receipts) {
            receipts_.emplace(files_.open(*options_.receipts, "--receipts"));
        }

        observations_.emplace(options_, sim_, std::bind_front(&OutputFiles::open, &files_));
        if (options_.dump) {
            dump_ = &files_.open(*options_.dump, "--dump");
        }
        if (options_.trace) {
            trace_.emplace(files_.open(*options_.trace, "--trace"), model_.name());
        }
        if (options_.record) {
            files_.record_to(*options_.record, "--record", [&] {
                sim_.record(*options_.record, {.detail = options_.record_detail});
            });
        }
    }

    /// Skips rows for ticks that have run, so that a resumed run can reuse its original input file.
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

    [[nodiscard]] bool has_next_tick() const {
        return (ticks_ ? done() != *ticks_ : !inputs_ || has_inputs() || options_.is_open_ended) &&
               !sim_.model()->has_ended(sim_.world());
    }

    const TickReport* step() {
        if (is_stopped_ || !has_next_tick()) {
            return nullptr;
        }
        shocks_.apply(sim_);
        if (!submit_inputs(sim_.world().tick() + 1) && !has_next_tick()) {
            return nullptr;  // The last rows were all bad.
        }
        const TickReport& report = run_tick();
        summary_.add(report);
        if (receipts_) {
            receipts_->write(report);
        }
        observations_->write(report, sim_.world(),
                             [&] { return summary_.measure(*sim_.model(), sim_.world()); });
        return &report;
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

    /// Submits the input rows for `tick`. Returns whether there were any.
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

    /// Warns of skipped rows. Throws if no row was good: the file is wrong, or needs a `--map`.
    void report_bad_rows() const {
        if (summary_.bad_rows.value_or(0) == 0) {
            return;
        }
        if (submitted_ == 0 && !has_inputs()) {
            throw Error{first_bad_row_ + ". No row of the file can be read"};
        }
        logger_->warn("bad rows were skipped: {}. The first is {}", *summary_.bad_rows,
                      escape_controls(first_bad_row_));
    }

    Model model_;
    RunOptions options_;
    std::shared_ptr<spdlog::logger> logger_;
    OutputFiles files_;
    Simulation sim_;
    std::uint64_t first_tick_;            // The last tick before this run began.
    std::optional<std::uint64_t> ticks_;  // If unset, the inputs or the model end the run.
    Shocks shocks_;
    bool is_stopped_ = false;
    bool is_finished_ = false;
    bool broke_off_ = false;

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

Run::Run(const Model& model, RunOptions options)
    : state_{std::make_unique<State>(model, std::move(options))} {}
Run::Run(Run&& other) noexcept = default;
Run& Run::operator=(Run&& other) noexcept = default;
Run::~Run() = default;

bool Run::has_next_tick() const {
    return !state_->is_stopped_ && state_->has_next_tick();
}

const TickReport* Run::step() {
    return state_->keeping_recording([&] { return state_->step(); });
}

void Run::stop(const std::string& failure) {
    state_->is_stopped_ = true;
    if (!failure.empty()) {
        state_->logger_->error("{}", escape_controls(failure));
        ++state_->summary_.failures;
        state_->broke_off_ = true;
    }
}

RunResult Run::finish() {
    if (state_->is_finished_) {
        throw Error{"this run has been finished already"};
    }
    while (step() != nullptr) {
    }
    state_->is_finished_ = state_->is_stopped_ = true;
    state_->keeping_recording([&] { state_->write_files(); });
    return state_->summary_;
}

void Run::keep_recording() {
    state_->files_.keep_recording();
}

Simulation& Run::sim() {
    return state_->sim_;
}

std::optional<double> Run::progress() const {
    if (state_->ticks_) {
        return state_->ticks_ == 0U
                   ? 1
                   : static_cast<double>(state_->done()) / static_cast<double>(*state_->ticks_);
    }
    return state_->inputs_ ? std::optional{state_->inputs_->progress()} : std::nullopt;
}

}  // namespace takt
