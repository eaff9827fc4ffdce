#pragma once

#include "cli/commands.hpp"

#include <takt/history.hpp>

namespace takt::frontend {

/// What `--watch` and the bridge can do to a run, between its ticks.
class Controls {
public:
    /// `arguments` must outlive it.
    Controls(Simulation& simulation, const RunArguments& arguments);

    /// Refuses rules that the run's files could not go on under.
    ReloadReport reload(const ReloadRequest& request);

    /// Throws `Error` if it cannot, and then nothing has changed.
    void rewind(std::uint64_t tick);

    Simulation& sim;
    bool paused = false;
    bool stopped = false;
    std::uint64_t steps = 0;  ///< Ticks to run although it is paused.

private:
    void check_files(const Model& before, const Model& after) const;

    const RunOptions& options_;
    std::optional<History> history_;
};

}  // namespace takt::frontend
