#pragma once

#include "simulation/simulation_state.hpp"

namespace takt::detail {

/// A spare simulation on which a match tries actions without touching its own world. It is cached
/// to reuse its memory, and shared with the match's forks. If it is in use, a new one is made.
class TrialSimulation {
public:
    /// Borrows the trial simulation, set to the match's rules and world, until destroyed.
    class Lease {
    public:
        explicit Lease(const SimulationState& match);
        Lease(const Lease&) = delete;
        Lease& operator=(const Lease&) = delete;
        ~Lease();

        bool would_accept(const Input& input) { return state_->would_accept(input); }

    private:
        TrialSimulation* home_;  ///< Null if the match's simulation was replaced by assignment.
        std::unique_ptr<SimulationState> state_;
    };

    TrialSimulation() = default;
    TrialSimulation(const TrialSimulation&) = delete;
    TrialSimulation& operator=(const TrialSimulation&) = delete;
    ~TrialSimulation() { delete idle_.load(); }

private:
    std::atomic<SimulationState*> idle_{nullptr};  ///< Owned.
};

}  // namespace takt::detail
