// Collects the events of sets and constraints.

#include "transaction/trace.hpp"
#include "transaction/validator.hpp"

namespace takt::detail {

bool Validator::emit(Validator& self, UpdateRecord& update) {
    if (!self.resolve_handles(update, *update.type, update.value)) [[unlikely]] {
        return false;
    }
    const SetRecord& set = *self.set_;
    if (self.moment_.trace != nullptr) [[unlikely]] {
        self.moment_.trace->emitting(self.moment_, set, update);
    }
    self.lane_.writer->send({*update.type, update.value}, set);
    return true;
}

void Validator::raise(ValueView event) {
    const void* kept = lane_.arena.copy(info_of(event), event.data());
    raised_.push_back({{info_of(event), kept}, set_->actor, set_->origin});
}

void Validator::take_events(Pile<PendingEvent>& events) {
    events.clear();
    if (raised_.empty()) {
        return events.swap(emitted_);
    }
    raised_.insert(raised_.end(), emitted_.begin(), emitted_.end());
    for (const PendingEvent& event : raised_) {
        events.add() = event;
    }
    raised_.clear();
    emitted_.clear();
}

}  // namespace takt::detail
