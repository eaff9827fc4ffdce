// Collects the events of sets and constraints.

#include "transaction/validator.hpp"

namespace takt::detail {

bool Validator::emit(UpdateRecord& update) {
    if (!resolve_handles(update, *update.type, update.value)) {
        return false;
    }
    emitted_.push_back({{*update.type, update.value}, set_->actor, set_->origin});
    return true;
}

void Validator::raise(ValueView event) {
    const void* kept = lane_.arena.copy(info_of(event), event.data());
    raised_.push_back({{info_of(event), kept}, set_->actor, set_->origin});
}

void Validator::take_events(std::vector<PendingEvent>& events) {
    events.assign(raised_.begin(), raised_.end());
    events.insert(events.end(), emitted_.begin(), emitted_.end());
    raised_.clear();
    emitted_.clear();
}

}  // namespace takt::detail
