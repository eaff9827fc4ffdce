#include "game/understudy.hpp"

namespace takt::detail {

Understudy::Turn::Turn(const SimulationState& match)
    : home_{match.understudy.get()},
      state_{home_ == nullptr ? nullptr : home_->idle_.exchange(nullptr)} {
    if (state_) {
        state_->take_plan(match.plan);
        state_->go_back_to(match.world);
    } else {
        state_ = std::make_unique<SimulationState>(match.plan, match.world,
                                                   SimulationState::for_rerun(match.options));
    }
}

Understudy::Turn::~Turn() {
    if (home_ != nullptr) {
        // Holding on to the world would make the match copy what it next writes.
        storage_of(state_->world) = {};
        delete home_->idle_.exchange(state_.release());
    }
}

}  // namespace takt::detail
