#include "cli/commands.hpp"
#include "cli/live/watcher.hpp"

#include <takt/explorer.hpp>
#include <takt/platform.hpp>
#include <takt/text.hpp>

#include <algorithm>
#include <ostream>

namespace takt::frontend {
namespace {

bool names_a_model(const ModelFinder& models, const std::string& word) {
    std::error_code ignored;
    return ascii_lower(word).ends_with(".lua") ||
           std::ranges::count(models.built_in(), word, &Model::name) != 0 ||
           (!std::filesystem::exists(word, ignored) &&
            word.find_first_of("./") == std::string::npos);
}

/// The usual port keeps the address of a place good from one day to the next.
template <class Subject>
std::unique_ptr<Explorer> open_explorer(const Subject& subject, const ExploreArguments& arguments,
                                        Value parameters) {
    constexpr std::uint16_t usual_port = 8090;
    ExplorerOptions options{arguments.port.value_or(usual_port), arguments.threads,
                            arguments.seed.value_or(0), std::move(parameters)};
    try {
        return std::make_unique<Explorer>(subject, options);
    } catch (const Error& error) {
        if (arguments.port || !std::string_view{error.what()}.starts_with("cannot listen")) {
            throw;
        }
    }
    options.port = 0;
    return std::make_unique<Explorer>(subject, options);
}

std::unique_ptr<Explorer> open_replays(const ModelFinder& models, const ExploreArguments& arguments,
                                       const Console& console) {
    if (arguments.seed || !arguments.settings.empty()) {
        throw Error{"--seed and --set are for a model: a replay has its own"};
    }
    std::vector<ExploredReplay> replays;
    for (const std::string& path : arguments.subjects) {
        const Archive replay = Archive::open(path);
        replays.push_back({replay, models.require_maker_of(replay)});
        console.err << (replay.defect().empty()
                            ? ""
                            : "warning: " + escape_controls(replay.defect()) + '\n');
    }
    return open_explorer(replays, arguments, {});
}

}  // namespace

int explore(const ModelFinder& models, const ExploreArguments& arguments, const Console& console) {
    const platform::ServerSignals signals;
    const std::string& subject = arguments.subjects.at(0);
    std::unique_ptr<Explorer> explorer;
    std::optional<FileWatch> watch;
    ScriptSources sources;
    if (!names_a_model(models, subject)) {
        explorer = open_replays(models, arguments, console);
    } else if (const Model model = models.find(subject); arguments.subjects.size() == 1) {
        explorer = open_explorer(model, arguments, parameters_with(model, arguments.settings));
        sources = model.schedule().scripting().sources;
        sources.has_main&& ascii_lower(subject).ends_with(".lua")
            ? void(watch.emplace(subject, sources))
            : void();
    } else {
        throw Error{"give one model, or one or two replays"};
    }
    console.out << "listening on " << explorer->url() << std::endl;
    while (signals.next(std::chrono::milliseconds{100}) != platform::ServerSignals::Request::stop) {
        if (const std::optional<ReloadRequest> request =
                watch ? watch->poll(sources) : std::nullopt) {
            bool applied = true;
            try {
                sources = explorer->reload(*request).schedule().scripting().sources;
            } catch (const Error& error) {
                console.err << "could not reload, so nothing has changed: "
                            << escape_controls(error.what()) << std::endl;
                applied = false;
            }
            watch->note_result(applied, sources);
        }
    }
    return 0;
}

}  // namespace takt::frontend
