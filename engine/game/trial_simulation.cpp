#include "game/trial_simulation.hpp"

namespace takt::detail {

TrialSimulation::Lease::Lease(const SimulationState& match)
    : home_{match.trial_simulation.get()},
      state_{home_ == nullptr ? nullptr : home_->idle_.exchange(nullptr)} {
    if (state_) {
        state_->take_plan(match.plan);
        state_->go_back_to(match.world);
    } else {
        state_ = std::make_unique<SimulationState>(match.plan, match.world,
                                                   SimulationState::for_rerun(match.options));
    }
}

TrialSimulation::Lease::~Lease() {
    if (home_ != nullptr) {
        // Release the shared pages, or the match's next write to each would have to copy it.
        storage_of(state_->world) = {};
        delete home_->idle_.exchange(state_.release());
    }
}

}  // namespace takt::detail
