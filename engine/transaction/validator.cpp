#include "transaction/validator.hpp"

#include "transaction/birth.hpp"
#include "transaction/exception_text.hpp"
#include "transaction/staged_row.hpp"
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

/// Applies a record to an open column, as an acceptor does for itself. Else it changes nothing.
[[gnu::always_inline]] inline bool Validator::apply_in_column(UpdateRecord& update, Run& run) {
    if (update.verb > Verb::remove || update.verb == Verb::set ||
        update.mode.role != Role::component) {
        return false;
    }
    if (update.type != run.type || update.author != run.author) {
        run.rows = lane_.writer->open({*update.type, Role::component, update.author});
        if (run.rows.column == nullptr) [[unlikely]] {
            return false;
        }
        run.type = update.type;
        run.author = update.author;
        run.invariants =
            run.rows.slot < guarded_slots_ ? invariants_by_slot_[run.rows.slot] : Invariants{};
    }
    if (update.verb > Verb::subtract) {
        run.rescans = true;
        return insert_or_remove(update, run.rows);
    }
    const void* const row = with_number(
        update.mode.number(), [&](auto zero) __attribute__((always_inline)) {
            return run.rows.add(update.entity(), update.offset, update.amount_as<decltype(zero)>(),
                                update.verb == Verb::subtract);
        });
    if (run.invariants.lone != nullptr && run.end != run.written.data() + run.written.size()) {
        *run.end++ = {run.invariants.lone, row, update.entity_bits};
    } else if (run.invariants.all != nullptr) {
        run.rescans = true;
    }
    return row != nullptr;
}

[[gnu::always_inline]] inline bool Validator::insert_or_remove(UpdateRecord& update,
                                                               const OpenColumn& rows) {
    Entity entity = update.entity();
    if (!handles_.resolve(entity) || !rows.is_current(entity) || !rows.log->has_room())
        [[unlikely]] {
        return false;
    }
    update.entity_bits = bits_of(entity);
    const ColumnRow row{transaction_, rows.slot, entity.index};
    const bool is_present = rows.column->find(entity.index) != nullptr;
    if (update.verb == Verb::remove) {
        return is_present && (row.erase(*rows.column), true);
    }
    // A type's first row has its name checked.
    if (is_present || rows.column->size() == 0 || holds_provisional(*update.type, update.value) ||
        !transaction_.staged().alive(entity)) [[unlikely]] {
        return false;
    }
    row.insert(*rows.column, update.value);
    return true;
}

[[gnu::always_inline]] inline bool Validator::apply_updates(const SetRecord& set, Run& run) {
    run.end = run.written.data();
    run.rescans = false;
    for (UpdateRecord* update = set.first; update != nullptr; update = update->next) {
        try {
            if (update->mode.erased || apply_in_column(*update, run)) {
                continue;
            }
            run.type = nullptr;
            run.rescans = true;
            if (!apply(*update)) {
                return false;
            }
        } catch (...) {
            return reject_for_throw(plan_.rules[update->author]);
        }
    }
    if (run.rescans) {
        return guarded_slots_ == 0 || invariants_hold();
    }
    for (const Written* each = run.written.data(); each != run.end; ++each) {
        if (!holds(*each)) [[unlikely]] {
            return false;
        }
    }
    return true;
}

[[gnu::always_inline]] inline bool Validator::validate(SetRecord& set, Run& run) {
    if (set.outcome != nullptr) [[unlikely]] {
        return false;
    }
    set_ = &set;
    transaction_.begin_set(set);
    const std::size_t events_before = emitted_.size();
    if (!apply_updates(set, run) || (run.constrained && (run.type = nullptr, !constraints_hold())))
        [[unlikely]] {
        run.type = nullptr;
        if (std::exchange(run.teaches, false)) {
            prefetcher_.learn();
        }
        roll_back({transaction_.set_start(), events_before, 0});
        result_ = {};
        return false;
    }
    if (run.rescans && (result_ || !handles_.spawned().empty())) {
        keep_results();
    }
    return true;
}

void Validator::prepare_for(std::span<SetRecord* const> sets) {
    static constexpr Appliers tracing = [] {
        Appliers same{};
        for (auto& by_role : same.all) {
            by_role.fill(trace_and_apply);
        }
        return same;
    }();
    Trace* const trace = moment_.trace;
    lane_.appliers = trace != nullptr ? &tracing : &appliers;
    lane_.traced = trace != nullptr;
    if (trace != nullptr) {
        transaction_.writer().forget_permits();  // A trace must see every update as a record.
        trace->proposed(moment_, sets);
    }
}

std::span<const SetRecord* const> Validator::validate(std::span<SetRecord* const> sets) {
    constexpr std::ptrdiff_t lookahead = 8;
    constexpr std::ptrdiff_t batch = 128;

    rejected_.clear();
    prepare_for(sets);
    Trace* const trace = moment_.trace;
    Run run;
    run.constrained = !plan_.constraints.empty();
    SetRecord* const* const end = sets.data() + sets.size();
    for (SetRecord* const* next = sets.data(); next != end;) {
        transaction_.shorten_log();
        run.teaches = sets.size() > lookahead;
        for (SetRecord* const* const stop = next + std::min(batch, end - next); next != stop;
             ++next) {
            if (end - next > lookahead) {
                prefetcher_.fetch(*next[lookahead]);
            }
            if (!validate(**next, run)) [[unlikely]] {
                rejected_.push_back(*next);
            }
            if (trace != nullptr) [[unlikely]] {
                trace->judged(moment_, **next, transaction_.log().size());
            }
        }
        if (run.teaches) {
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

void Validator::keep_results() {
    if (moment_.births != nullptr) {
        note_births(moment_, *set_, handles_.spawned(), transaction_.staged());
    }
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
    if (transaction_.staged().has_layout(layout_.lock())) {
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
