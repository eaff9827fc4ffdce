#pragma once

#include "tick/tick_inputs.hpp"

#include <takt/simulation.hpp>

namespace takt::detail {

/// Applies a recorded host edit again. Returns false if the edit is now rejected.
bool redo(Simulation& sim, const HostEdit& edit);

/// Is notified of a simulation's edits and ticks. A tick that is undone is never reported.
class TickObserver {
public:
    TickObserver() = default;
    TickObserver(const TickObserver&) = delete;
    TickObserver& operator=(const TickObserver&) = delete;
    virtual ~TickObserver() = default;

    virtual void edited(SimulationState& state, const HostEdit& edit) = 0;

    /// Called after a tick, while `state.queue` still holds the tick's actions.
    virtual void ticked(SimulationState& state, Duration elapsed, const TickReport& report) = 0;

    /// Called on a history after the simulation has been restored or loaded.
    virtual void jumped(const SimulationState& /*state*/) {}

    /// Called on a recorder when the recording ends.
    virtual void finish(const World& /*world*/) {}
};

}  // namespace takt::detail
