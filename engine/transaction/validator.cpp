#include "transaction/validator.hpp"

#include "transaction/exception_text.hpp"
#include "transaction/invariants.hpp"
#include "transaction/trace.hpp"
#include "types/numbers.hpp"

namespace takt::detail {

Validator::Validator(Transaction& transaction, const Moment& moment, DrawCounts& draws)
    : transaction_{transaction},
      moment_{moment},
      plan_{*moment.plan},
      draws_{draws},
      history_{transaction},
      entities_{transaction},
      prefetcher_{transaction},
      emitted_{transaction.writer().events} {
    lane_.writer = &transaction.writer();
}

Validator::Judge::Judge(Validator& self, const Rule& rule)
    : constraint{&rule},
      check{self, Proposal{{self.lane_, *self.set_, rule.id, nullptr}, self.plan_},
            self.transaction_.storage(), self.invocation_of(rule)} {}

/// Does for a record what an acceptor does for itself.
[[gnu::always_inline]] inline bool Validator::add_directly(const UpdateRecord& update) {
    if (update.verb > Verb::subtract || update.mode.role != Role::component) {
        return false;
    }
    if (update.offset == whole_row) {
        __builtin_unreachable();
    }
    return with_number(
        update.mode.number(), [&](auto zero) __attribute__((always_inline)) {
            return lane_.writer->add(
                {*update.type, Role::component, update.entity(), update.offset, update.author},
                load<decltype(zero)>(sizeof zero > sizeof update.amount ? update.value
                                                                        : &update.amount),
                update.verb == Verb::subtract);
        });
}

[[gnu::always_inline]] inline bool Validator::apply_updates() {
    for (UpdateRecord* update = set_->first; update != nullptr; update = update->next) {
        try {
            if (!update->mode.erased && !add_directly(*update) && !apply(*update)) {
                return false;
            }
        } catch (...) {
            return reject_for_throw(plan_.rules[update->author]);
        }
    }
    return true;
}

[[gnu::noinline]] bool Validator::all_hold(const RuleList& invariants, Entity entity) {
    return std::ranges::all_of(invariants, [&](const Rule* invariant) {
        try {
            return invariant_holds(*invariant, transaction_.staged(), entity) ||
                   reject_as(Code::invariant, invariant->id, invariant->name);
        } catch (...) {
            return reject_for_throw(*invariant);
        }
    });
}

[[gnu::always_inline]] inline bool Validator::invariants_hold() {
    const WorldData& world = transaction_.staged();
    const auto entity_at = [&](std::uint32_t index) {
        return std::bit_cast<Entity>(index | std::uint64_t{world.generation(index)} << 32U);
    };
    for (const UndoEntry& change : transaction_.writes_of_set()) {
        if (change.slot >= guarded_slots_) {
            continue;
        }
        const auto [all, lone] = invariants_by_slot_[change.slot];
        const std::uint32_t index = change.index();
        if (lone == nullptr) {
            if (all != nullptr && !all_hold(*all, entity_at(index))) {
                return false;
            }
            continue;
        }
        try {
            const void* const row = world.store(change.slot).column.find(index);
            if (row != nullptr &&
                !lone->holds(lone->callable.get(),
                             lone->ignores_entity ? Entity{} : entity_at(index), &row)) {
                return reject_as(Code::invariant, lone->id, lone->name);
            }
        } catch (...) {
            return reject_for_throw(*lone);
        }
    }
    return true;
}

[[gnu::always_inline]] inline bool Validator::validate(SetRecord& set) {
    if (set.outcome != nullptr) [[unlikely]] {
        return false;
    }
    set_ = &set;
    transaction_.begin_set(set);
    const std::size_t events_before = emitted_.size();
    const bool accepted = apply_updates() && (guarded_slots_ == 0 || invariants_hold()) &&
                          (plan_.constraints.empty() || constraints_hold());
    if (!accepted) [[unlikely]] {
        roll_back({transaction_.set_start(), events_before, 0});
        result_ = {};
    } else if (result_ || !handles_.spawned().empty()) {
        keep_results();
    }
    return accepted;
}

std::span<const SetRecord* const> Validator::validate(std::span<SetRecord* const> sets) {
    constexpr std::ptrdiff_t lookahead = 8;
    constexpr std::ptrdiff_t batch = 128;

    static constexpr Appliers tracing = [] {
        Appliers same{};
        for (auto& by_role : same.all) {
            by_role.fill(trace_and_apply);
        }
        return same;
    }();
    rejected_.clear();
    Trace* const trace = moment_.trace;
    lane_.appliers = trace != nullptr ? &tracing : &appliers;
    lane_.traced = trace != nullptr;
    if (trace != nullptr) {
        transaction_.writer().forget_permits();  // A trace must see every update as a record.
        trace->proposed(moment_, sets);
    }
    SetRecord* const* const end = sets.data() + sets.size();
    for (SetRecord* const* next = sets.data(); next != end;) {
        transaction_.shorten_log();
        for (SetRecord* const* const stop = next + std::min(batch, end - next); next != stop;
             ++next) {
            if (end - next > lookahead) {
                prefetcher_.fetch(*next[lookahead]);
            }
            if (!validate(**next)) [[unlikely]] {
                rejected_.push_back(*next);
            }
            if (trace != nullptr) [[unlikely]] {
                trace->judged(moment_, **next, transaction_.log().size());
            }
        }
        if (sets.size() > lookahead) {
            prefetcher_.learn();
        }
    }
    return rejected_;
}

bool Validator::trace_and_apply(Validator& self, UpdateRecord& update) {
    self.moment_.trace->applying(self.moment_, *self.set_, update, self.depth_ != 0,
                                 self.transaction_.log().size());
    return appliers.of(update)(self, update);
}

bool Validator::constraints_hold() {
    if (set_->origin == host_id) {
        return true;
    }
    if (judges_.empty()) [[unlikely]] {
        std::vector<std::unique_ptr<Judge>> judges;
        for (const Rule* constraint : plan_.constraints) {
            judges.push_back(std::make_unique<Judge>(*this, *constraint));
        }
        judges_ = std::move(judges);
    }
    const std::size_t raised_before = raised_.size();
    for (const std::unique_ptr<Judge>& judge : judges_) {
        auto& [constraint, check] = *judge;
        check.set_.set_ = set_;
        check.snapshot_.reset();
        check.last_view_.recipe = nullptr;
        ContextAccess::enter(check, set_->actor, &draws_, plan_.rules[set_->origin]);
        try {
            if (!(*constraint)({.context = &check, .tool = &check}) && !set_->rejected()) {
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

void Validator::keep_results() {
    if (set_->wants_receipt) {
        const std::span<const Entity> spawned = handles_.spawned();
        auto* kept =
            static_cast<Entity*>(lane_.arena.allocate(spawned.size_bytes(), alignof(Entity)));
        std::uninitialized_copy(spawned.begin(), spawned.end(), kept);
        set_->outcome =
            lane_.arena.keep(Outcome{.result = result_, .spawned = {kept, spawned.size()}});
    }
    result_ = {};
    handles_.truncate(0);
}

void Validator::roll_back(Savepoint savepoint) {
    emitted_.truncate(savepoint.events);
    if (handles_.spawned().size() != savepoint.spawns) {
        handles_.truncate(savepoint.spawns);
    }
    if (transaction_.log().size() != savepoint.writes) {
        history_.forget_from(savepoint.writes);
        entities_.forget_from(savepoint.writes);
        transaction_.undo_from(savepoint.writes);
    }
}

void Validator::commit() {
    entities_.commit();
    history_.clear();
    lane_.arena.reset();
}

void Validator::abandon() {
    raised_.clear();
    roll_back({0, 0, 0});
}

void Validator::rebind() {
    entities_.rebind();
    if (transaction_.staged().has_layout(layout_)) {
        return;
    }
    bindings_ = {};
    transaction_.writer().forget_permits();
    invariants_by_slot_.clear();
    guarded_slots_ = 0;
    prefetcher_.forget();
    layout_.reset();
}

bool Validator::reject(Code code, RuleId rule, std::string_view reason, std::string_view detail) {
    detail::reject(*set_, lane_.arena, code, rule, reason, detail);
    return false;
}

bool Validator::reject_as(Code code, RuleId rule, std::string_view reason) {
    set_->outcome = lane_.arena.keep(Outcome{code, rule, reason});
    return false;
}

bool Validator::reject_for_throw(const Rule& rule) {
    return reject(Code::threw, rule.id, threw_reason(rule), exception_text());
}

}  // namespace takt::detail
