#pragma once

#include "explorer/explored_run.hpp"

#include <takt/explorer.hpp>

#include <deque>

namespace takt::frontend {

/// All the runs that one explorer holds. A branch or a restart adds a run, and none is ever lost.
class ExplorerSession {
public:
    ExplorerSession(const Model& subject, const ExplorerOptions& options);
    ExplorerSession(const std::vector<ExploredReplay>& replays, const ExplorerOptions& options);

    /// Both return the new run's number.
    std::size_t restart(Seed seed, ValueView parameters);
    std::size_t branch(ExploredRun& from, std::uint64_t tick);

    /// As in `Explorer`.
    Model reload(const ReloadRequest& request);

    /// Before a step that applies a script, replaces the notice with what becomes of it.
    void check_reload(LiveControls& live);

    Model model;
    std::deque<ExploredRun> runs;
    std::size_t replay_count = 0;  ///< The first runs are files.

    std::string notice;  ///< The outcome of the last reload.
    bool is_bad_notice = false;

private:
    [[nodiscard]] std::string next_name() const;

    unsigned threads_;
    std::optional<ReloadRequest> script_;  ///< The last one that loaded.
};

}  // namespace takt::frontend
