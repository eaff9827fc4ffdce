#include "cli/arguments.hpp"
#include "cli/exit_status.hpp"
#include "input/explaining.hpp"

#include <algorithm>
#include <numeric>
#include <ostream>

namespace takt::frontend {
namespace {

struct VerifySettings {
    std::optional<Model> model;
    JudgeOptions options;
};

struct Verdict {
    std::string file;
    Comparison comparison{};
    bool unreadable = false;
    int status = 0;
};

void verify_one(const ModelFinder& models, const VerifySettings& settings, Verdict& verdict) {
    const JudgeOptions& options = settings.options;
    try {
        verdict.comparison = settings.model
                                 ? judge(verdict.file, *settings.model, options)
                                 : verify(
                                       verdict.file,
                                       [&](const Archive& replay) {
                                           return models.require_maker_of(replay).rules();
                                       },
                                       options.limits, options.threads);
        verdict.status = status_of(verdict.comparison, !verdict.comparison.defect.empty() &&
                                                           !verdict.comparison.is_cut_off);
    } catch (const std::exception& error) {
        verdict.comparison.defect = error.what();
        verdict.unreadable = true;
        verdict.comparison.is_cut_off = dynamic_cast<const CutOff*>(&error) != nullptr;
        verdict.status = verdict.comparison.is_cut_off ? 1 : 2;
    }
}

std::string as_text(const Verdict& verdict, const std::optional<Model>& model) {
    std::string text = escape_controls(verdict.file) + ": " + to_string(verdict.comparison);
    const std::vector<Value>& metrics = verdict.comparison.metrics;
    for (std::size_t i = 0; model && i != metrics.size(); ++i) {
        text += "  " +
                escape_controls(model->metric_names()[i] + ": " +
                                (metrics[i] ? to_string(metrics[i]) : "")) +
                '\n';
    }
    return text;
}

/// As text, so that it can pass between ranks: the exit status as a digit, the length of what goes
/// to standard output, a space, that text, and what goes to standard error.
std::string encoded(const Verdict& verdict, const std::optional<Model>& model, bool json) {
    const std::string out =
        json
            ? verdict_document(verdict.file, verdict.comparison, model ? &*model : nullptr).text() +
                  '\n'
        : verdict.unreadable ? ""
                             : as_text(verdict, model);
    const std::string err =
        verdict.unreadable ? escape_controls(verdict.comparison.defect) + '\n' : "";
    return std::to_string(verdict.status) + std::to_string(out.size()) + ' ' + out + err;
}

int print_encoded(const std::string& verdict, const Console& console) {
    const std::size_t start = verdict.find(' ') + 1;
    const std::size_t length = std::stoull(verdict.substr(1));
    console.err << verdict.substr(start + length);
    console.out << verdict.substr(start, length);
    return verdict[0] - '0';
}

}  // namespace

int verify_replays(const ModelFinder& models, const ArchiveArguments& arguments, const Ranks& ranks,
                   const Console& console) {
    const std::vector<std::string>& files = arguments.files;
    VerifySettings settings{std::nullopt, arguments.judging};
    ranks.agree([&] {
        if (arguments.model) {
            settings.model = models.find(*arguments.model);
            settings.options.parameters = parameters_with(*settings.model, arguments.settings);
        }
        if (settings.options.parameters) {
            settings.model->check_parameters(settings.options.parameters);
        }
        return hexadecimal(digest(join(files, "\n")));
    });
    // Several replays share the threads between them, and one has them all.
    const unsigned threads = settings.options.threads;
    settings.options.threads = files.size() == 1 ? threads : 1;
    std::vector<std::string> verdicts(files.size());
    Jobs jobs{std::vector<std::uint64_t>(files.size()),
              [&](std::uint64_t i) {
                  Verdict verdict{files[i]};
                  verify_one(models, settings, verdict);
                  return encoded(verdict, settings.model, arguments.json);
              },
              [&](std::uint64_t i, std::string verdict) { verdicts[i] = std::move(verdict); }};
    std::iota(jobs.numbers.begin(), jobs.numbers.end(), 0);
    ranks.distribute(jobs, threads);
    int status = 0;
    for (std::size_t i = 0; ranks.leads() && i != verdicts.size(); ++i) {
        status = std::max(status, print_encoded(verdicts[i], console));
    }
    return status;
}

}  // namespace takt::frontend
