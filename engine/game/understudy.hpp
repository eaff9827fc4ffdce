#pragma once

#include "simulation/simulation_state.hpp"

namespace takt::detail {

/// A spare simulation, on which a match tries actions without touching its own world. It is kept
/// for its memory, and a match shares it with its forks. Whoever finds it busy makes another.
class Understudy {
public:
    /// Has the understudy stand in for a match, for as long as this lasts.
    class Turn {
    public:
        explicit Turn(const SimulationState& match);
        Turn(const Turn&) = delete;
        Turn& operator=(const Turn&) = delete;
        ~Turn();

        bool would_accept(const Input& input) { return state_->would_accept(input); }

    private:
        Understudy* home_;  ///< Null if the match's simulation has been assigned another.
        std::unique_ptr<SimulationState> state_;
    };

    Understudy() = default;
    Understudy(const Understudy&) = delete;
    Understudy& operator=(const Understudy&) = delete;
    ~Understudy() { delete idle_.load(); }

private:
    std::atomic<SimulationState*> idle_{nullptr};  ///< Owned.
};

}  // namespace takt::detail
