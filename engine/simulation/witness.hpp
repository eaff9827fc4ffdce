#pragma once

#include "schedule/tick_inputs.hpp"

#include <takt/simulation.hpp>

namespace takt::detail {

/// Does it again. False if it is now rejected.
bool redo(Simulation& sim, const HostEdit& edit);

/// Learns of all that goes into a simulation. A tick that is undone is never reported.
class Witness {
public:
    Witness() = default;
    Witness(const Witness&) = delete;
    Witness& operator=(const Witness&) = delete;
    virtual ~Witness() = default;

    virtual void edited(SimulationState& state, const HostEdit& edit) = 0;

    /// The queue still holds the tick's actions.
    virtual void ticked(SimulationState& state, Duration elapsed, const TickReport& report) = 0;

    /// For a history: the simulation has been restored or loaded.
    virtual void jumped(const SimulationState& /*state*/) {}

    /// For a recorder: nothing more will happen.
    virtual void finish(const World& /*world*/) {}
};

}  // namespace takt::detail
