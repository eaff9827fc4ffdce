#include "explorer/session.hpp"

namespace takt::frontend {
namespace {

const Model& first_model_of(const std::vector<ExploredReplay>& replays) {
    return replays.size() == 1 || replays.size() == 2
               ? replays[0].model
               : throw Error{"the explorer opens one replay or two"};
}

}  // namespace

ExplorerSession::ExplorerSession(const Model& subject, const ExplorerOptions& options)
    : model{subject}, threads_{options.threads} {
    restart(options.seed, options.parameters);
}

ExplorerSession::ExplorerSession(const std::vector<ExploredReplay>& replays,
                                 const ExplorerOptions& options)
    : model{first_model_of(replays)}, replay_count{replays.size()}, threads_{options.threads} {
    for (const ExploredReplay& each : replays) {
        runs.emplace_back(each.replay, each.model.rules(), threads_);
    }
}

std::string ExplorerSession::next_name() const {
    return "run " + std::to_string(runs.size() + 1);
}

std::size_t ExplorerSession::restart(Seed seed, ValueView parameters) {
    Simulation sim =
        model.start({.seed = seed, .threads = threads_, .logger = silent_logger()}, parameters);
    runs.emplace_back(Recording{std::move(sim), next_name()}, threads_);
    notice = notice.starts_with("The script was not") ? notice : "";
    return runs.size() - 1;
}

std::size_t ExplorerSession::branch(ExploredRun& from, std::uint64_t tick) {
    Recording recording{
        from.at(tick),
        next_name() + ", from tick " + std::to_string(tick) + " of " +
            from.replay().name().substr(0, from.replay().name().find(", from tick"))};
    const bool has_old_script = script_ && recording.sim().rules().scripting().sources.files !=
                                               model.schedule().scripting().sources.files;
    std::optional<LiveControls>& live = runs.emplace_back(std::move(recording), threads_).live;
    has_old_script ? live->queue(*script_) : void();
    return runs.size() - 1;
}

Model ExplorerSession::reload(const ReloadRequest& request) {
    try {
        model = model.reloaded(request);
    } catch (const Error& error) {
        notice = std::string{"The script was not reloaded: "} + error.what();
        is_bad_notice = true;
        throw;
    }
    script_ = request;
    for (ExploredRun& run : runs) {
        run.live ? run.live->queue(request) : void();
    }
    notice = request.file.name + " was reloaded. Its rules apply from the next new tick.";
    is_bad_notice = false;
    return model;
}

void ExplorerSession::check_reload(LiveControls& live) {
    try {
        static_cast<void>(live.preview());
        notice = is_bad_notice ? notice : "";
    } catch (const Error& error) {
        notice =
            std::string{"This run keeps its old rules, and Restart uses the new ones, since "} +
            error.what();
        is_bad_notice = true;
    }
}

}  // namespace takt::frontend
