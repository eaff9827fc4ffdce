#include "transaction/validator.hpp"

#include "transaction/exception_text.hpp"
#include "transaction/invariants.hpp"
#include "transaction/trace.hpp"

#include <takt/check.hpp>

namespace takt::detail {

Validator::Validator(Transaction& transaction, const Moment& moment, DrawCounts& draws)
    : transaction_{transaction},
      moment_{moment},
      plan_{*moment.plan},
      draws_{draws},
      history_{transaction},
      entities_{transaction},
      sums_{transaction, plan_},
      churn_{transaction, entities_, plan_} {}

std::span<const SetRecord* const> Validator::validate(std::span<SetRecord* const> sets) {
    rejected_.clear();
    Trace* const trace = moment_.trace;
    if (trace != nullptr) {
        trace->proposed(moment_, sets);
    }
    while (!sets.empty()) {
        const std::size_t quick =
            plan_.constraints.empty() && trace == nullptr ? accept_quickly(sets) : 0;
        if (quick == sets.size()) {
            break;
        }
        if (!validate(*sets[quick])) {
            rejected_.push_back(sets[quick]);
        }
        if (trace != nullptr) {
            trace->judged(moment_, *sets[quick], transaction_.log().size());
        }
        sets = sets.subspan(quick + 1);
    }
    return rejected_;
}

/// Gives how many of the first sets a short way has accepted.
std::size_t Validator::accept_quickly(std::span<SetRecord* const> sets) {
    if (QuickSums::may_accept(*sets.front())) {
        return sums_.accept_leading(sets);
    }
    return QuickChurn::may_accept(*sets.front()) ? churn_.accept_leading(sets) : 0;
}

bool Validator::validate(SetRecord& set) {
    if (set.rejected()) {
        return false;
    }
    set_ = &set;
    transaction_.begin_set(set);
    const std::size_t events_before = emitted_.size();
    const bool accepted = apply_updates() && invariants_hold() && constraints_hold();
    transaction_.end_set();
    if (!accepted) {
        undo(events_before);
    }
    if (result_ || !handles_.spawned().empty()) {
        keep_results();
    }
    return accepted;
}

bool Validator::apply_updates() {
    for (UpdateRecord* update = set_->first; update != nullptr; update = update->next) {
        try {
            if (!update->mode.erased && !apply(*update)) {
                return false;
            }
        } catch (...) {
            return reject_for_throw(plan_.rules[update->author]);
        }
    }
    return true;
}

bool Validator::apply(UpdateRecord& update) {
    if (moment_.trace != nullptr) [[unlikely]] {
        moment_.trace->applying(moment_, *set_, update, depth_ != 0, transaction_.log().size());
    }
    switch (update.verb) {
        case Verb::spawn:
            return spawn(update);
        case Verb::destroy:
            return destroy(update);
        case Verb::emit:
            return emit(update);
        case Verb::apply:
            return accept(update);
        default:
            return apply_to_row(update);
    }
}

bool Validator::invariants_hold() {
    const UndoLog& log = transaction_.log();
    for (std::size_t i = transaction_.set_start(); i != log.size(); ++i) {
        const UndoEntry& change = log[i];
        if (change.slot >= invariants_by_slot_.size() ||
            invariants_by_slot_[change.slot] == nullptr) {
            continue;
        }
        for (const Rule* invariant : *invariants_by_slot_[change.slot]) {
            if (!holds(*invariant, change.row().index)) {
                return false;
            }
        }
    }
    return true;
}

bool Validator::holds(const Rule& invariant, std::uint32_t index) {
    const WorldData& world = transaction_.staged();
    try {
        return invariant_holds(invariant, world, {index, world.generation(index)}) ||
               reject(Code::invariant, invariant.id, invariant.name);
    } catch (...) {
        return reject_for_throw(invariant);
    }
}

bool Validator::constraints_hold() {
    if (plan_.constraints.empty() || set_->origin == host_id) {
        return true;
    }
    for (const Rule* constraint : plan_.constraints) {
        const std::size_t raised_before = raised_.size();
        Check check{*this, Proposal{{lane_, *set_, constraint->id, nullptr}, plan_},
                    invocation_of(*constraint)};
        try {
            if (!(*constraint)({.context = &check, .tool = &check})) {
                reject(Code::constraint, constraint->id, constraint->name);
            }
        } catch (...) {
            raised_.resize(raised_before);
            set_->outcome = nullptr;
            return reject_for_throw(*constraint);
        }
        if (set_->rejected()) {
            return false;
        }
        raised_.resize(raised_before);
    }
    return true;
}

void Validator::keep_results() {
    if (set_->wants_receipt && !set_->rejected()) {
        Outcome outcome;
        if (result_) {
            outcome.result = {info_of(result_), lane_.arena.copy(info_of(result_), result_.data())};
        }
        const std::span<const Entity> spawned = handles_.spawned();
        auto* kept =
            static_cast<Entity*>(lane_.arena.allocate(spawned.size_bytes(), alignof(Entity)));
        std::uninitialized_copy(spawned.begin(), spawned.end(), kept);
        outcome.spawned = {kept, spawned.size()};
        set_->outcome = lane_.arena.keep(outcome);
    }
    if (result_) {
        result_ = {};
    }
    handles_.clear();
}

void Validator::undo(std::size_t events_before) {
    emitted_.resize(events_before);
    history_.forget_set();
    entities_.forget_set();
    transaction_.undo_set();
}

void Validator::commit() {
    entities_.commit();
    history_.clear();
    lane_.arena.reset();
}

bool Validator::reject(Code code, RuleId rule, std::string_view reason, std::string_view detail) {
    detail::reject(*set_, lane_.arena, code, rule, reason, detail);
    return false;
}

bool Validator::reject_for_throw(const Rule& rule) {
    return reject(Code::threw, rule.id, threw_reason(rule), exception_text());
}

Invocation Validator::invocation_of(const Rule& rule) {
    return {&moment_, &rule, &plan_.rules[set_->origin], set_->actor, nullptr, &draws_};
}

}  // namespace takt::detail
