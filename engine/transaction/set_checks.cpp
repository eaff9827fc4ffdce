// Checks invariants and constraints after all of a set's updates have been applied.

#include "transaction/invariants.hpp"
#include "transaction/validator.hpp"

namespace takt::detail {

bool Validator::invariants_hold() {
    const WorldData& world = transaction_.staged();
    for (const UndoEntry& change : transaction_.writes_of_set()) {
        if (change.slot >= guarded_slots_ || invariants_by_slot_[change.slot].all == nullptr) {
            continue;
        }
        const auto [all, lone] = invariants_by_slot_[change.slot];
        const Entity entity{change.index(), world.generation(change.index())};
        if (lone != nullptr) {
            const void* const row = world.store(change.slot).column.find(entity.index);
            if (row != nullptr && !holds({lone, row, bits_of(entity)})) {
                return false;
            }
            continue;
        }
        for (const Rule* invariant : *all) {
            try {
                if (!invariant_holds(*invariant, world, entity)) {
                    return reject_as(Code::invariant, invariant->id, invariant->name);
                }
            } catch (...) {
                return reject_for_throw(*invariant);
            }
        }
    }
    return true;
}

Validator::ConstraintFrame::ConstraintFrame(Validator& self, const Rule& rule)
    : constraint{&rule},
      check{self,
            Proposal{construct<UpdateSet>(self.buffer_, *self.set_, rule.id, nullptr), self.plan_},
            self.transaction_.storage(), self.invocation_of(rule)} {}

bool Validator::constraints_hold() {
    if (set_->origin == host_id) {
        return true;
    }
    if (constraint_frames_.empty()) [[unlikely]] {
        std::vector<std::unique_ptr<ConstraintFrame>> judges;
        for (const Rule* constraint : plan_.constraints) {
            judges.push_back(std::make_unique<ConstraintFrame>(*this, *constraint));
        }
        constraint_frames_ = std::move(judges);
    }
    const std::size_t raised_before = raised_.size();
    for (const std::unique_ptr<ConstraintFrame>& judge : constraint_frames_) {
        auto& [constraint, check] = *judge;
        check.set_.set_ = set_;
        check.snapshot_.reset();
        check.last_view_.recipe = nullptr;
        ContextAccess::enter(check, set_->actor, &draws_, plan_.rules[set_->origin]);
        try {
            if (!(*constraint)({.context = &check, .special_argument = &check}) &&
                !set_->rejected()) {
                return reject_as(Code::constraint, constraint->id, constraint->name);
            }
        } catch (...) {
            raised_.resize(raised_before);
            set_->outcome = nullptr;
            return reject_for_throw(*constraint);
        }
        if (set_->rejected()) {
            return false;
        }
        if (raised_.size() != raised_before) [[unlikely]] {
            raised_.resize(raised_before);
        }
    }
    return true;
}

}  // namespace takt::detail
