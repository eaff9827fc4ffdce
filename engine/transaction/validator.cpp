#include "transaction/validator.hpp"

#include "base/types/numbers.hpp"
#include "transaction/birth.hpp"
#include "transaction/staged_row.hpp"
#include "transaction/trace.hpp"

#include <takt/text.hpp>

namespace takt::detail {

Validator::Validator(Transaction& transaction, const StageContext& stage_context, DrawCounts& draws)
    : transaction_{transaction},
      stage_context_{stage_context},
      plan_{*stage_context.plan},
      draws_{draws},
      history_{transaction},
      entities_{transaction},
      prefetcher_{transaction},
      emitted_{transaction.writer().events} {
    buffer_.writer = &transaction.writer();
}

/// The fast path: applies an update directly to an open column. Returns false, without changing the
/// world or rejecting the set, if the update needs the general path.
[[gnu::always_inline]] inline bool Validator::apply_in_column(UpdateRecord& update,
                                                              ColumnRun& run) {
    if (update.verb > Verb::remove || update.verb == Verb::set ||
        update.mode.role != Role::component) {
        return false;
    }
    if (update.type != run.type || update.author != run.author) {
        run.rows = buffer_.writer->open({*update.type, Role::component, update.author});
        if (run.rows.column == nullptr) [[unlikely]] {
            return false;
        }
        run.type = update.type;
        run.author = update.author;
        run.invariants =
            run.rows.slot < guarded_slots_ ? invariants_by_slot_[run.rows.slot] : Invariants{};
    }
    if (update.verb > Verb::subtract) {
        run.needs_log_scan = true;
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
        run.needs_log_scan = true;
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
    // The first row of a type takes the general path, which checks for a name collision.
    if (is_present || rows.column->size() == 0 || holds_provisional(*update.type, update.value) ||
        !transaction_.staged().alive(entity)) [[unlikely]] {
        return false;
    }
    row.insert(*rows.column, update.value);
    return true;
}

[[gnu::always_inline]] inline bool Validator::apply_updates(const SetRecord& set, ColumnRun& run) {
    run.end = run.written.data();
    run.needs_log_scan = false;
    for (UpdateRecord* update = set.first; update != nullptr; update = update->next) {
        try {
            if (update->mode.erased || apply_in_column(*update, run)) {
                continue;
            }
            run.type = nullptr;
            run.needs_log_scan = true;
            if (!apply(*update)) {
                return false;
            }
        } catch (...) {
            return reject_for_throw(plan_.rules[update->author]);
        }
    }
    if (run.needs_log_scan) {
        return guarded_slots_ == 0 || invariants_hold();
    }
    for (const PendingCheck* each = run.written.data(); each != run.end; ++each) {
        if (!holds(*each)) [[unlikely]] {
            return false;
        }
    }
    return true;
}

[[gnu::always_inline]] inline bool Validator::validate(SetRecord& set, ColumnRun& run) {
    if (set.outcome != nullptr) [[unlikely]] {
        return false;
    }
    set_ = &set;
    transaction_.begin_set(set);
    const std::size_t events_before = emitted_.size();
    if (!apply_updates(set, run) || (run.constrained && (run.type = nullptr, !constraints_hold())))
        [[unlikely]] {
        run.type = nullptr;
        if (std::exchange(run.trains_prefetcher, false)) {
            prefetcher_.learn();
        }
        roll_back({transaction_.set_start(), events_before, 0});
        result_ = {};
        return false;
    }
    if (run.needs_log_scan && (result_ || !handles_.spawned().empty())) {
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
    Trace* const trace = stage_context_.trace;
    buffer_.appliers = trace != nullptr ? &tracing : &appliers;
    buffer_.traced = trace != nullptr;
    if (trace != nullptr) {
        transaction_.writer().forget_permits();  // The fast path would bypass the trace.
        trace->proposed(stage_context_, sets);
    }
}

std::span<const SetRecord* const> Validator::validate(std::span<SetRecord* const> sets) {
    constexpr std::ptrdiff_t lookahead = 8;
    constexpr std::ptrdiff_t batch = 128;

    rejected_.clear();
    prepare_for(sets);
    Trace* const trace = stage_context_.trace;
    ColumnRun run;
    run.constrained = !plan_.constraints.empty();
    SetRecord* const* const end = sets.data() + sets.size();
    for (SetRecord* const* next = sets.data(); next != end;) {
        transaction_.discard_log_if_unneeded();
        run.trains_prefetcher = sets.size() > lookahead;
        for (SetRecord* const* const stop = next + std::min(batch, end - next); next != stop;
             ++next) {
            if (end - next > lookahead) {
                prefetcher_.fetch(*next[lookahead]);
            }
            if (!validate(**next, run)) [[unlikely]] {
                rejected_.push_back(*next);
            }
            if (trace != nullptr) [[unlikely]] {
                trace->judged(stage_context_, **next, transaction_.log().size());
            }
        }
        if (run.trains_prefetcher) {
            prefetcher_.learn();
        }
    }
    return rejected_;
}

bool Validator::trace_and_apply(Validator& self, UpdateRecord& update) {
    self.stage_context_.trace->applying(self.stage_context_, *self.set_, update, self.depth_ != 0,
                                        self.transaction_.log().size());
    return appliers.of(update)(self, update);
}

void Validator::keep_results() {
    if (stage_context_.births != nullptr) {
        note_births(stage_context_, *set_, handles_.spawned(), transaction_.staged());
    }
    if (set_->wants_receipt) {
        const std::span<const Entity> spawned = handles_.spawned();
        auto* kept =
            static_cast<Entity*>(buffer_.arena.allocate(spawned.size_bytes(), alignof(Entity)));
        std::uninitialized_copy(spawned.begin(), spawned.end(), kept);
        set_->outcome =
            buffer_.arena.keep(Outcome{.result = result_, .spawned = {kept, spawned.size()}});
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
    buffer_.arena.reset();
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
    detail::reject(*set_, buffer_.arena, code, rule, reason, detail);
    return false;
}

bool Validator::reject_as(Code code, RuleId rule, std::string_view reason) {
    set_->outcome = buffer_.arena.keep(Outcome{code, rule, reason});
    return false;
}

bool Validator::reject_for_throw(const Rule& rule) {
    return reject(Code::threw, rule.id, threw_reason(rule), exception_text());
}

}  // namespace takt::detail
