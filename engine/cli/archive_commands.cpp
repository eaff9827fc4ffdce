// verify, diff and inspect.

#include "cli/output/comparison_json.hpp"
#include "cli/run_arguments.hpp"
#include "cli/spread/spread.hpp"
#include "format/blocks.hpp"
#include "types/digest.hpp"

#include <algorithm>
#include <numeric>
#include <ostream>

namespace takt::detail {
namespace {

/// Its model's rules, if this program has them.
std::optional<Schedule> rules_for(const ModelShelf& models, const Archive& archive) {
    const std::optional<Model> model = models.maker_of(archive);
    return model ? std::optional{model->rules()} : std::nullopt;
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

void verify_one(const ModelShelf& models, unsigned threads, Verdict& verdict) {
    try {
        const Archive replay = Archive::open(verdict.file);
        const std::optional<Schedule> rules = rules_for(models, replay);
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
    } catch (const std::exception& error) {
        verdict.comparison.defect = error.what();
        verdict.unreadable = true;
        verdict.cut_off = dynamic_cast<const CutOff*>(&error) != nullptr;
        verdict.status = verdict.cut_off ? 1 : 2;
    }
}

/// As text, so that it can pass between ranks: the exit status as a digit, the length of what goes
/// to standard output, a space, that text, and what goes to standard error.
std::string encoded(const Verdict& verdict, bool json) {
    std::string out;
    if (json) {
        JsonObject object;
        add_comparison(object.add("file", verdict.file), verdict.comparison,
                       {"recorded", "actual"});
        out = object.add("cut_off", verdict.cut_off).text() + '\n';
    } else if (!verdict.unreadable) {
        out = verdict.file + ": " + to_string(verdict.comparison);
    }
    const std::string err = verdict.unreadable ? verdict.comparison.defect + '\n' : "";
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
    unsigned threads = 0;
    agree(ranks, [&] {
        threads = parse_threads(arguments.threads);
        return hexadecimal(digest(join(files, "\n")));
    });
    std::vector<std::string> verdicts(files.size());
    Jobs jobs{std::vector<std::uint64_t>(files.size()),
              [&](std::uint64_t i) {
                  // Several replays share the threads between them, and one has them all.
                  Verdict verdict{files[i]};
                  verify_one(models, files.size() == 1 ? threads : 1, verdict);
                  return encoded(verdict, arguments.json);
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

int diff_files(const ModelShelf& models, const ArchiveArguments& arguments,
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

int inspect_file(const ModelShelf& models, const ArchiveArguments& arguments,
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
