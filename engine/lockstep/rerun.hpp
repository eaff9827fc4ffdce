#pragma once

#include "lockstep/handle_map.hpp"
#include "simulation/simulation_state.hpp"

namespace takt::detail {

struct PastEdit {
    HostEdit edit;
    BirthIndex born;
};

/// A tick's inputs and births, with the handles of the run that the history currently holds.
struct PastTick {
    std::vector<PastEdit> edits;
    Duration elapsed{};
    InputQueue actions;
    BirthIndex born;
};

/// Takes the births of the tick that has just run. The simulation must be recording births.
BirthIndex take_births(SimulationState& state, const TickReport& report);

/// Runs a history's ticks again, mapping the handles in their inputs to those of the new run.
class Rerun {
public:
    explicit Rerun(Simulation& sim);

    /// Applies the edits again, and returns them with the new run's handles and births.
    std::vector<PastEdit> redo_all(std::vector<PastEdit>& edits);

    /// Applies a tick's edits and reruns it with `late` appended to its actions. Fills in `now`.
    const TickReport& tick(PastTick& past, const InputQueue& late, PastTick& now);

    HandleMap handle_map;
    std::size_t rejected = 0;  ///< The number of edits that the rerun rejected.

private:
    [[nodiscard]] InputQueue actions_of(const PastTick& past, const InputQueue& late) const;

    Simulation& sim_;
    SimulationState& state_;
};

}  // namespace takt::detail
