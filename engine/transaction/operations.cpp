// Applies operations by calling their acceptors.

#include "transaction/trace.hpp"
#include "transaction/validator.hpp"

namespace takt::detail {
namespace {

constexpr std::size_t max_depth = 64;

/// Returns whether `code` means a bug in the rules, which `try_apply` must not treat as a refusal.
bool is_fault(Code code) {
    return code == Code::threw || code == Code::too_deep || code == Code::no_acceptor;
}

}  // namespace

Validator::AcceptorFrame::AcceptorFrame(Validator& self, const TypeInfo& operation,
                                        const Rule& rule)
    : type{&operation},
      acceptor{&rule},
      staged{construct<UpdateSet>(self.buffer_, *self.set_, rule.id, rule.access.get(), &self),
             self.transaction_.storage(), self.invocation_of(rule)} {}

/// Prepares the frame at the current depth. Returns null if that rejects the set.
Validator::AcceptorFrame* Validator::open_frame(const UpdateRecord& update) {
    const Rule* const acceptor = plan_.of(*update.type).acceptor;
    if (acceptor == nullptr) [[unlikely]] {
        reject(Code::no_acceptor, update.author,
               "nothing accepts " + update.type->name + ": register an acceptor with accept");
        return nullptr;
    }
    if (depth_ == max_depth) [[unlikely]] {
        reject(Code::too_deep, update.author, "operations are nested more than 64 deep");
        return nullptr;
    }
    if (depth_ == frames_.size()) {
        return frames_.emplace_back(std::make_unique<AcceptorFrame>(*this, *update.type, *acceptor))
            .get();
    }
    AcceptorFrame* const frame = frames_[depth_].get();
    frame->~AcceptorFrame();
    return ::new (frame) AcceptorFrame{*this, *update.type, *acceptor};
}

// If an acceptor made `update`, the nested acceptor's updates reuse and overwrite that record.
bool Validator::accept(Validator& self, UpdateRecord& update) {
    AcceptorFrame* frame =
        self.depth_ < self.frames_.size() ? self.frames_[self.depth_].get() : nullptr;
    SetRecord& set = *self.set_;
    if (frame != nullptr && frame->type == update.type) [[likely]] {
        frame->staged.set_ = &set;
        ContextAccess::enter(frame->staged, set.actor, &self.draws_, self.plan_.rules[set.origin]);
    } else if (frame = self.open_frame(update); frame == nullptr) {
        return false;
    }
    if (!self.resolve_handles(update, *update.type, update.value)) [[unlikely]] {
        return false;
    }
    const Rule* const acceptor = frame->acceptor;
    Staged& staged = frame->staged;
    const void* const operation = update.value;
    Value default_result;
    ++self.depth_;
    try {
        (*acceptor)({.context = &staged,
                     .special_argument = &staged,
                     .rows = &operation,
                     .result = update.result != nullptr ? update.result : &default_result});
    } catch (...) {
        set.outcome = nullptr;  // A throw overrides an earlier `reject`, so that it is reported.
        self.reject_for_throw(*acceptor);
    }
    staged.release_views();
    if (--self.depth_ == 0 && default_result && set.wants_receipt) {
        self.result_ =
            view_of(info_of(default_result),
                    self.buffer_.arena.take(info_of(default_result), default_result.edit().data()));
    }
    return set.outcome == nullptr;
}

const Outcome* Validator::attempt(UpdateRecord& operation) {
    if (set_->rejected()) {
        return set_->outcome;
    }
    const Savepoint savepoint{transaction_.log().size(), emitted_.size(),
                              handles_.spawned().size()};
    const std::size_t traced =
        stage_context_.trace == nullptr ? 0 : stage_context_.trace->event_count();
    const bool may_defer = std::exchange(may_defer_, false);
    const bool is_accepted = apply(operation);
    may_defer_ = may_defer;
    if (is_accepted) {
        return nullptr;
    }
    if (is_fault(set_->outcome->code)) {
        return set_->outcome;
    }
    roll_back(savepoint);
    if (stage_context_.trace != nullptr) {
        stage_context_.trace->rolled_back(savepoint.writes, traced);
    }
    return std::exchange(set_->outcome, nullptr);
}

const Outcome* attempt_now(Validator& validator, UpdateRecord& operation) {
    return validator.attempt(operation);
}

}  // namespace takt::detail

takt::Value takt::Staged::before_set(const Address& row) const {
    static_cast<void>(Reader::try_get(row));  // Called for its access check.
    const detail::WorldData& world = data();
    const detail::TypeInfo& type = detail::info_of(row.type());
    const detail::Slot slot = world.slot_of(type, detail::tag_of(row.role()));
    const bool is_component = row.role() == Role::component;
    if (slot == detail::no_slot || (is_component && !world.alive(row.entity()))) {
        return {};
    }
    const void* const before = validator_->history().before_set(
        slot, {is_component ? row.entity().index : 0, row.key().data()});
    const std::uint32_t offset = detail::offset_of(row);
    return before == nullptr
               ? Value{}
               : Value{view_of(part_type(row_type(type), offset), detail::part_of(before, offset))};
}
