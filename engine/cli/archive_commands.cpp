// verify, diff and inspect.

#include "cli/output/comparison_json.hpp"
#include "cli/run_arguments.hpp"
#include "replay/blocks.hpp"
#include "schedule/task_pool.hpp"

#include <algorithm>
#include <ostream>

namespace takt::detail {
namespace {

/// Its model's rules, if this program has them.
std::optional<Schedule> rules_for(const std::vector<Model>& models, const Archive& archive) {
    const auto model = std::ranges::find(models, archive.model(), &Model::name);
    return model == models.end() ? std::nullopt : std::optional{model->rules()};
}

/// Damage is bad input, where a cut is a check that failed.
int status_of(const Comparison& comparison, bool damaged) {
    return comparison.ok() ? 0 : damaged && !comparison.divergence ? 2 : 1;
}

bool is_damaged(const Archive& archive) {
    return !archive.defect().empty() && !archive.is_cut_off();
}

struct Verdict {
    std::string file;
    Comparison comparison{};
    bool unreadable = false;
    bool cut_off = false;
    int status = 0;
};

void verify_one(const std::vector<Model>& models, unsigned threads, Verdict& verdict) {
    try {
        const Archive replay = Archive::open(verdict.file);
        std::optional<Schedule> rules = rules_for(models, replay);
        if (!rules && replay.model().empty() && models.size() == 1) {
            rules = models.front().rules();
        }
        if (!rules) {
            throw Error{replay.name() +
                        (replay.model().empty() ? " names no model"
                                                : " is of model " + in_quotes(replay.model()) +
                                                      ", which this program lacks") +
                        ": verify it with the program that recorded it"};
        }
        verdict.comparison = verify(replay, *rules, {.threads = threads});
        verdict.cut_off = replay.is_cut_off();
        verdict.status = status_of(verdict.comparison, is_damaged(replay));
    } catch (const Error& error) {
        verdict.comparison.defect = error.what();
        verdict.unreadable = true;
        verdict.cut_off = dynamic_cast<const CutOff*>(&error) != nullptr;
        verdict.status = verdict.cut_off ? 1 : 2;
    }
}

void print(const Verdict& verdict, bool json, const Console& console) {
    if (verdict.unreadable) {
        console.err << verdict.comparison.defect << '\n';
    }
    if (json) {
        JsonObject object;
        add_comparison(object.add("file", verdict.file), verdict.comparison,
                       {"recorded", "actual"});
        console.out << object.add("cut_off", verdict.cut_off).text() << '\n';
    } else if (!verdict.unreadable) {
        console.out << verdict.file << ": " << to_string(verdict.comparison);
    }
}

}  // namespace

int verify_replays(const std::vector<Model>& models, const ArchiveArguments& arguments,
                   const Console& console) {
    const auto threads =
        static_cast<unsigned>(parse_count("--threads", arguments.threads, max_threads));
    std::vector<Verdict> verdicts;
    for (const std::string& file : arguments.files) {
        verdicts.push_back({file});
    }
    // Several replays share the threads between them, and one has them all.
    auto task = [&](std::size_t i) {
        verify_one(models, verdicts.size() == 1 ? threads : 1, verdicts[i]);
    };
    if (verdicts.size() == 1) {
        task(0);
    } else {
        const auto call = [](void* data, std::size_t i) {
            (*static_cast<decltype(task)*>(data))(i);
        };
        run_in_parallel(usable_threads(threads), verdicts.size(), call, &task);
    }
    int status = 0;
    for (const Verdict& verdict : verdicts) {
        print(verdict, arguments.json, console);
        status = std::max(status, verdict.status);
    }
    return status;
}

int diff_files(const std::vector<Model>& models, const ArchiveArguments& arguments,
               const Console& console) {
    const Archive first = Archive::open(arguments.files.at(0));
    const Archive second = Archive::open(arguments.files.at(1));
    const std::optional<Schedule> rules = rules_for(models, first.is_replay() ? first : second);
    const Comparison comparison = diff(first, second, rules ? &*rules : nullptr);
    if (arguments.json) {
        JsonObject object;
        add_comparison(object.add("files", arguments.files), comparison, {"first", "second"});
        console.out << object.text() << '\n';
    } else if (comparison.ok() && !(first.is_replay() && second.is_replay())) {
        console.out << "the same, hash " << hexadecimal(comparison.hash) << '\n';
    } else {
        console.out << to_string(comparison);
    }
    return status_of(comparison, is_damaged(first) || is_damaged(second));
}

int inspect_file(const std::vector<Model>& models, const ArchiveArguments& arguments,
                 const Console& console) {
    const auto tick =
        arguments.tick ? std::optional{parse_count("--tick", *arguments.tick)} : std::nullopt;
    const Archive archive = Archive::open(arguments.files.at(0));
    const std::optional<Schedule> rules = rules_for(models, archive);
    archive.write_json(console.out, tick, rules ? &*rules : nullptr);
    if (!archive.defect().empty()) {
        console.err << "warning: " << archive.defect() << '\n';
    }
    return 0;
}

}  // namespace takt::detail
