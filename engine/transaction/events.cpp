// Collects the events of sets and constraints.

#include "transaction/trace.hpp"
#include "transaction/validator.hpp"

namespace takt::detail {

bool Validator::emit(Validator& self, UpdateRecord& update) {
    if (!self.resolve_handles(update, *update.type, update.value)) [[unlikely]] {
        return false;
    }
    const SetRecord& set = *self.set_;
    if (self.stage_context_.trace != nullptr) [[unlikely]] {
        self.stage_context_.trace->emitting(self.stage_context_, set, update);
    }
    self.buffer_.writer->send(view_of(*update.type, update.value), set);
    return true;
}

void Validator::raise(ValueView event) {
    const void* kept = buffer_.arena.copy(info_of(event), event.data());
    raised_.push_back({view_of(info_of(event), kept), set_->actor, set_->origin});
}

void Validator::take_events(PodVector<PendingEvent>& events) {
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
