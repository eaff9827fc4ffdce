#pragma once

#include "lockstep/renaming.hpp"
#include "simulation/simulation_state.hpp"

namespace takt::detail {

struct PastEdit {
    HostEdit edit;
    Cohort born;
};

/// All that went into a tick, with the handles of the run that a history holds.
struct PastTick {
    std::vector<PastEdit> edits;
    Duration elapsed{};
    InputQueue actions;
    Cohort born;
};

/// Those of the tick that a simulation with a history has just run.
Cohort take_births(SimulationState& state, const TickReport& report);

/// Runs a history's ticks again, and gives their inputs the handles of the new run as it goes.
class Rerun {
public:
    explicit Rerun(Simulation& sim);

    /// Gives the edits as they are now.
    std::vector<PastEdit> redo_all(std::vector<PastEdit>& edits);

    /// Makes a tick's edits and runs it, with `late` behind its actions. Fills in `now`.
    const TickReport& tick(PastTick& past, const InputQueue& late, PastTick& now);

    Renaming renaming;
    std::size_t rejected = 0;  ///< Counts edits.

private:
    [[nodiscard]] InputQueue actions_of(const PastTick& past, const InputQueue& late) const;

    Simulation& sim_;
    SimulationState& state_;
};

}  // namespace takt::detail
