#include "cli/output/comparison_json.hpp"
#include "cli/parameter_arguments.hpp"
#include "cli/run_arguments.hpp"
#include "cli/spread/spread.hpp"
#include "format/blocks.hpp"
#include "replay/limits.hpp"
#include "types/digest.hpp"

#include <algorithm>
#include <numeric>
#include <ostream>

namespace takt::detail {
namespace {

/// What the arguments ask of each replay.
struct Demands {
    Demands(const ModelShelf& models, const ArchiveArguments& arguments) {
        options.threads = parse_threads(arguments.threads);
        if (arguments.model) {
            model = models.find(*arguments.model);
            options.parameters =
                with_settings(model->defaults(), parse_settings(*model, arguments.settings));
            options.seed =
                arguments.seed == "any"
                    ? std::nullopt
                    : std::optional<Seed>{parse_count("--seed", arguments.seed.value_or("0"))};
        }
        if (options.parameters) {
            model->check_parameters(options.parameters);
        }
        ReplayLimits& limits = options.limits;
        if (arguments.max_ticks) {
            limits.ticks = parse_count("--max-ticks", *arguments.max_ticks, UINT64_MAX, 1);
        }
        if (arguments.max_seconds) {
            limits.time = parse_seconds("--max-seconds", *arguments.max_seconds);
        }
        if (arguments.max_memory) {
            limits.memory = parse_memory("--max-memory", *arguments.max_memory);
        }
    }

    std::optional<Model> model;
    JudgeOptions options;
};

struct Verdict {
    std::string file;
    Comparison comparison{};
    bool unreadable = false;
    bool cut_off = false;
    int status = 0;
};

/// With the rules that the replay itself names or holds.
Comparison verify_as_recorded(const ModelShelf& models, const Archive& replay, unsigned threads) {
    const std::optional<Model> model = models.maker_of(replay);
    if (!model) {
        throw Error{replay.name() +
                    (replay.model().empty() ? " names no model"
                                            : " is of model " + in_quotes(replay.model()) +
                                                  ", which this program lacks") +
                    ": verify it with the program that recorded it"};
    }
    return verify(replay, model->rules(), {.threads = threads});
}

void verify_one(const ModelShelf& models, const Demands& demands, Verdict& verdict) {
    const JudgeOptions& options = demands.options;
    try {
        verdict.comparison =
            demands.model
                ? judge(verdict.file, *demands.model, options)
                : check_within(
                      options.limits, options.threads, [&] { return Archive::open(verdict.file); },
                      [&](const Archive& replay, unsigned threads) {
                          return verify_as_recorded(models, replay, threads);
                      });
        verdict.cut_off = verdict.comparison.is_cut_off;
        verdict.status =
            status_of(verdict.comparison, !verdict.comparison.defect.empty() && !verdict.cut_off);
    } catch (const std::exception& error) {
        verdict.comparison.defect = error.what();
        verdict.unreadable = true;
        verdict.cut_off = dynamic_cast<const CutOff*>(&error) != nullptr;
        verdict.status = verdict.cut_off ? 1 : 2;
    }
}

std::string as_json(const Verdict& verdict, const std::optional<Model>& model) {
    const Comparison& result = verdict.comparison;
    JsonObject object;
    add_comparison(object.add("file", verdict.file), result, {"recorded", "actual"});
    object.add("cut_off", verdict.cut_off);
    if (model && result.ok()) {
        JsonObject metrics;
        for (std::size_t i = 0; i != result.metrics.size(); ++i) {
            metrics.add_json(model->metric_names()[i],
                             result.metrics[i] ? to_json(result.metrics[i]) : "null");
        }
        object.add("elapsed_ns", std::int64_t{result.elapsed.count()});
        object.add_json("metrics", metrics.text());
    }
    return object.text() + '\n';
}

std::string as_text(const Verdict& verdict, const std::optional<Model>& model) {
    std::string text = visible(verdict.file) + ": " + to_string(verdict.comparison);
    const std::vector<Value>& metrics = verdict.comparison.metrics;
    for (std::size_t i = 0; model && i != metrics.size(); ++i) {
        text +=
            "  " +
            visible(model->metric_names()[i] + ": " + (metrics[i] ? to_string(metrics[i]) : "")) +
            '\n';
    }
    return text;
}

/// As text, so that it can pass between ranks: the exit status as a digit, the length of what goes
/// to standard output, a space, that text, and what goes to standard error.
std::string encoded(const Verdict& verdict, const std::optional<Model>& model, bool json) {
    const std::string out = json                 ? as_json(verdict, model)
                            : verdict.unreadable ? ""
                                                 : as_text(verdict, model);
    const std::string err = verdict.unreadable ? visible(verdict.comparison.defect) + '\n' : "";
    return std::to_string(verdict.status) + std::to_string(out.size()) + ' ' + out + err;
}

int print_encoded(const std::string& verdict, const Console& console) {
    const std::size_t start = verdict.find(' ') + 1;
    const std::size_t length = std::stoull(verdict.substr(1));
    console.err << verdict.substr(start + length);
    console.out << verdict.substr(start, length);
    return verdict[0] - '0';
}

int verify_on(const Ranks& ranks, const ModelShelf& models, const ArchiveArguments& arguments,
              const Console& console) {
    const std::vector<std::string>& files = arguments.files;
    std::optional<Demands> demands;
    agree(ranks, [&] {
        demands.emplace(models, arguments);
        return hexadecimal(digest(join(files, "\n")));
    });
    // Several replays share the threads between them, and one has them all.
    const unsigned threads = demands->options.threads;
    demands->options.threads = files.size() == 1 ? threads : 1;
    std::vector<std::string> verdicts(files.size());
    Jobs jobs{std::vector<std::uint64_t>(files.size()),
              [&](std::uint64_t i) {
                  Verdict verdict{files[i]};
                  verify_one(models, *demands, verdict);
                  return encoded(verdict, demands->model, arguments.json);
              },
              [&](std::uint64_t i, std::string verdict) { verdicts[i] = std::move(verdict); }};
    std::iota(jobs.numbers.begin(), jobs.numbers.end(), 0);
    spread(ranks, threads, jobs);
    int status = 0;
    for (std::size_t i = 0; ranks.leads() && i != verdicts.size(); ++i) {
        status = std::max(status, print_encoded(verdicts[i], console));
    }
    return status;
}

}  // namespace

int verify_replays(const ModelShelf& models, const ArchiveArguments& arguments,
                   const Console& console) {
    const Ranks ranks = Ranks::join();
    return lead_or_follow(ranks, console, [&](const Console& own) {
        return verify_on(ranks, models, arguments, own);
    });
}

}  // namespace takt::detail
