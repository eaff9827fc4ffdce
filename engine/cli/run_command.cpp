#include "cli/input/action_reader.hpp"
#include "cli/output/csv_cell.hpp"
#include "cli/output/output_files.hpp"
#include "cli/output/progress_bar.hpp"
#include "cli/output/run_summary.hpp"
#include "cli/output/trace_writer.hpp"
#include "cli/run_arguments.hpp"

#include <takt/json.hpp>

#include <spdlog/logger.h>
#include <spdlog/sinks/ostream_sink.h>

namespace takt::detail {
namespace {

/// A longer wait for the next input is a timestamp taken for a tick, and would look like a hang.
constexpr std::uint64_t max_idle_ticks = 100'000'000;

constexpr std::uint64_t max_threads = 4096;

std::shared_ptr<spdlog::logger> logger_for(const Console& console) {
    auto logger = std::make_shared<spdlog::logger>(
        "takt", std::make_shared<spdlog::sinks::ostream_sink_mt>(console.err));
    logger->set_pattern((console.err_is_terminal ? erase_line : "") + std::string{"%l: %v"});
    return logger;
}

/// One run of a model, from its arguments to its files.
class Run {
public:
    Run(const Model& model, const RunArguments& arguments, const Console& console)
        : model_{model},
          console_{console},
          logger_{logger_for(console)},
          last_tick_{last_tick_of(arguments)},
          sim_{model.start({.seed = parse_count("--seed", arguments.seed),
                            .threads = static_cast<unsigned>(
                                parse_count("--threads", arguments.threads, max_threads)),
                            .logger = logger_,
                            .timed = arguments.trace.has_value()},
                           parse_parameters(model, arguments))} {
        open_files(arguments);
    }

    const RunSummary& run() {
        run_ticks();
        if (has_inputs()) {
            logger_->warn(
                "--ticks ended the run before the inputs did: line {} and those after it were not "
                "run",
                inputs_->line());
        }
        summary_.finish(model_, sim_.world());
        if (dump_ != nullptr) {
            write_json(*dump_, sim_.world());
        }
        if (trace_) {
            trace_->finish();
        }
        files_.commit();
        return summary_;
    }

private:
    static std::optional<std::uint64_t> last_tick_of(const RunArguments& arguments) {
        if (arguments.ticks) {
            return parse_count("--ticks", *arguments.ticks);
        }
        return arguments.inputs ? std::nullopt : std::optional{default_ticks};
    }

    void open_files(const RunArguments& arguments) {
        if (arguments.inputs) {
            inputs_.emplace(*arguments.inputs, model_, parse_layout(arguments), sim_);
            files_.protect(*arguments.inputs, "--inputs");
            for (const std::string& warning : inputs_->warnings()) {
                logger_->warn("{}", warning);
            }
        }
        if (arguments.receipts) {
            receipts_ = &files_.open(*arguments.receipts, "--receipts");
            *receipts_ << "line,tick,accepted,reason\n";
        }
        if (arguments.metrics) {
            metrics_ = &files_.open(*arguments.metrics, "--metrics");
            *metrics_ << "tick";
            for (const std::string& name : model_.metric_names()) {
                *metrics_ << ',' << csv_text(name);
            }
            *metrics_ << '\n';
        }
        if (arguments.dump) {
            dump_ = &files_.open(*arguments.dump, "--dump");
        }
        if (arguments.trace) {
            trace_.emplace(files_.open(*arguments.trace, "--trace"), model_.name());
        }
    }

    [[nodiscard]] bool has_inputs() const { return inputs_ && !inputs_->at_end(); }

    void run_ticks() {
        ProgressBar bar{console_.err_is_terminal ? &console_.err : nullptr};
        for (std::uint64_t tick = 1; last_tick_ ? tick <= *last_tick_ : has_inputs(); ++tick) {
            submit_inputs(tick);
            const TickReport& report = run_tick();
            summary_.add(report);
            write_receipts(report);
            write_metrics(tick);
            if (bar.due()) {
                bar.draw(last_tick_ ? static_cast<double>(tick) / static_cast<double>(*last_tick_)
                                    : inputs_->progress(),
                         tick);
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

    void submit_inputs(std::uint64_t tick) {
        lines_.clear();
        while (has_inputs() && inputs_->tick() == tick) {
            lines_.push_back(inputs_->line());
            inputs_->submit();
        }
        if (!last_tick_ && has_inputs() && inputs_->tick() - tick > max_idle_ticks) {
            inputs_->fail("tick " + std::to_string(inputs_->tick()) +
                          " is over 100,000,000 ticks away: if these are times or ids, rename the "
                          "column and give it to --batch-by; to run that long, give --ticks");
        }
    }

    void write_receipts(const TickReport& report) {
        if (receipts_ == nullptr) {
            return;
        }
        // The set-up may have submitted actions of its own, ahead of the file's.
        const std::span<const Receipt> receipts = std::span{report.receipts}.last(lines_.size());
        for (std::size_t i = 0; i != receipts.size(); ++i) {
            *receipts_ << lines_[i] << ',' << report.tick
                       << (receipts[i].accepted ? ",true," : ",false,")
                       << csv_text(receipts[i].reason) << '\n';
        }
    }

    void write_metrics(std::uint64_t tick) {
        if (metrics_ == nullptr) {
            return;
        }
        *metrics_ << tick;
        for (const Value& value : model_.measure(sim_.world())) {
            *metrics_ << ',' << csv_value(value);
        }
        *metrics_ << '\n';
    }

    const Model& model_;
    const Console& console_;
    std::shared_ptr<spdlog::logger> logger_;
    std::optional<std::uint64_t> last_tick_;  // Without one, the run ends with its inputs.
    Simulation sim_;
    std::optional<ActionReader> inputs_;
    std::vector<std::uint64_t> lines_;  // Of the actions submitted for this tick.
    OutputFiles files_;
    std::ostream* receipts_ = nullptr;
    std::ostream* metrics_ = nullptr;
    std::ostream* dump_ = nullptr;
    std::optional<TraceWriter> trace_;
    RunSummary summary_;
};

}  // namespace

int run_model(const Model& model, const RunArguments& arguments, const Console& console) {
    Run run{model, arguments, console};
    const RunSummary& summary = run.run();
    arguments.json ? summary.print_json(console.out) : summary.print(console.out);
    return summary.has_failures() ? 1 : 0;
}

}  // namespace takt::detail
