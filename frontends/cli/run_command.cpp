#include "cli/arguments.hpp"
#include "cli/live/live_run.hpp"
#include "cli/progress_bar.hpp"
#include "cli/text_table.hpp"

#include <takt/json_object.hpp>

#include <spdlog/fmt/fmt.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/ostream_sink.h>

#include <atomic>

namespace takt::frontend {
namespace {

/// Freeing a large world row by row can take a fifth of a run, and the end of the process does it
/// at once. Only the last world is kept, in case the process goes on to other runs.
void keep_until_exit(const World& world) {
    static std::atomic<const World*> kept = nullptr;
    delete kept.exchange(new World{world});
}

void print_result(std::ostream& out, const RunResult& run) {
    TextTable table{{"model", run.model},
                    {"seed", std::to_string(run.seed)},
                    {"ticks", std::to_string(run.ticks)},
                    {"accepted", std::to_string(run.accepted)},
                    {"rejected", std::to_string(run.rejected)}};
    std::uint64_t unlisted = run.rejected;
    for (const RejectionCount& each :
         std::span{run.reasons}.first(std::min<std::size_t>(run.reasons.size(), 5))) {
        table.push_back(
            {"", fmt::format("  {} x {} (first in tick {}, by {})", each.count, each.reason,
                             each.first_tick, in_quotes(each.first_rule))});
        unlisted -= each.count;
    }
    if (unlisted != 0) {
        table.push_back({"", fmt::format("  {} for other reasons", unlisted)});
    }
    if (run.bad_rows) {
        table.push_back({"bad rows", std::to_string(*run.bad_rows)});
    }
    table.push_back({"failures", std::to_string(run.failures)});
    table.push_back({"hash", hexadecimal(run.hash)});
    if (!run.metrics.empty()) {
        table.emplace_back();
    }
    for (const auto& [name, value] : run.metrics) {
        table.push_back({name, value ? to_string(value) : "failed"});
    }
    print_table(out, table);
}

void print_result_as_json(std::ostream& out, const RunResult& run) {
    JsonObject measured;
    for (const auto& [name, value] : run.metrics) {
        measured.add_json(name, value ? to_json(value) : "null");
    }
    JsonObject summary;
    summary.add("model", run.model)
        .add("seed", run.seed)
        .add("ticks", run.ticks)
        .add("hash", hexadecimal(run.hash));
    summary.add("accepted", run.accepted)
        .add("rejected", run.rejected)
        .add("failures", run.failures);
    if (run.bad_rows) {
        summary.add("bad_rows", *run.bad_rows);
    }
    out << summary.add_json("metrics", measured.text()).text() << '\n';
}

void run_ticks(Run& run, LiveRun* live, const Console& console) {
    ProgressBar bar{console.err_is_terminal ? &console.err : nullptr};
    while (live == nullptr || (run.has_next_tick() && live->wait_for_turn())) {
        const TickReport* report = run.step();
        if (report == nullptr) {
            return;
        }
        if (live != nullptr) {
            live->ticked(*report);
        }
        if (bar.due()) {
            bar.draw(run.progress(), "tick " + std::to_string(report->tick));
        }
    }
}

/// Gives the inputs each `--map` that does not name a population's type.
void share_out_mapping(RunOptions& options) {
    for (auto& pair : std::exchange(options.population_mapping, {})) {
        const auto is_named = [&](const TypeFile& file) {
            return pair.first.starts_with(file.type + '.');
        };
        if (options.inputs && std::ranges::none_of(options.populations, is_named)) {
            options.inputs->mapping.push_back(std::move(pair));
        } else if (options.populations.empty()) {
            throw Error{"--map requires --inputs or --init"};
        } else {
            options.population_mapping.push_back(std::move(pair));
        }
    }
}

}  // namespace

std::shared_ptr<spdlog::logger> logger_for(const Console& console) {
    auto logger = std::make_shared<spdlog::logger>(
        "takt", std::make_shared<spdlog::sinks::ostream_sink_mt>(console.err));
    logger->set_pattern((console.err_is_terminal ? erase_line : "") + std::string{"%l: %v"});
    return logger;
}

int run_model(const Model& model, const RunArguments& arguments, const Console& console) {
    if (arguments.watch && !model.schedule().scripting().sources.has_main) {
        throw Error{"--watch needs a .lua file as the model"};
    }
    RunOptions options = arguments.options;
    if (arguments.has_every && !options.metrics && options.panels.empty()) {
        throw Error{"--every needs --metrics or --panel"};
    }
    share_out_mapping(options);
    options.is_open_ended = arguments.live;
    options.logger = logger_for(console);
    std::optional<LiveRun> live;
    if (arguments.watch || arguments.live) {
        options.on_start = [&](Simulation& sim) { live.emplace(sim, arguments, *options.logger); };
    }
    Run run{model, options};
    try {
        run_ticks(run, live ? &*live : nullptr, console);
        run.stop();
    } catch (const Error& error) {
        // What has been done to a live run cannot be done again, so an error only ends it.
        live ? run.stop(error.what()) : throw;
    } catch (const std::bad_alloc&) {
        run.keep_recording();
        throw;
    }
    const RunResult result = run.finish();
    if (console.is_from_main) {
        keep_until_exit(run.sim().world());
    }
    (arguments.json ? print_result_as_json : print_result)(console.out, result);
    return result.failures != 0 ? 1 : 0;
}

}  // namespace takt::frontend
