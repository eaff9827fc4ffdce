// The path that every set takes. `add` is here too, so that a transfer compiles to one function.

#include "transaction/validator.hpp"

#include "transaction/exception_text.hpp"
#include "transaction/target.hpp"
#include "types/numbers.hpp"

#include <takt/check.hpp>

#include <cmath>

namespace takt::detail {

Validator::Validator(Transaction& transaction, const Moment& moment, DrawCounts& draws)
    : transaction_{transaction},
      moment_{moment},
      plan_{*moment.plan},
      draws_{draws},
      history_{transaction},
      entities_{transaction} {}

std::size_t Validator::validate(std::span<SetRecord* const> sets) {
    // The rows of the sets ahead are known, so their cache misses can overlap with this set's work.
    constexpr std::size_t lookahead = 8;
    std::size_t accepted = 0;
    for (std::size_t i = 0; i != sets.size(); ++i) {
        if (i + lookahead < sets.size()) {
            prefetch(*sets[i + lookahead]);
        }
        accepted += validate(*sets[i]) ? 1U : 0U;
    }
    return accepted;
}

inline bool Validator::validate(SetRecord& set) {
    if (set.rejected()) {
        return false;
    }
    set_ = &set;
    transaction_.begin_set(set);
    const std::size_t events_before = emitted_.size();
    const bool accepted = apply_updates() && invariants_hold() && constraints_hold();
    if (!accepted) {
        undo(events_before);
    }
    if (result_ || !handles_.spawned().empty()) {
        keep_results();
    }
    return accepted;
}

inline bool Validator::apply_updates() {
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
    switch (update.verb) {
        case Verb::add:
        case Verb::subtract:
            return add(update);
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

inline bool Validator::add(UpdateRecord& update) {
    Target target{};
    if (const Next next = locate(update, target); next != Next::proceed) {
        return next == Next::skip;
    }
    if (target.staged == nullptr) {
        return reject_row(Code::absent, update, "does not exist");
    }
    if (is_foreign(*target.rules, update.author)) {
        return reject_foreign(update, *target.rules);
    }
    return with_number(update.mode.number(),
                       [&](auto zero) { return add_number<decltype(zero)>(update, target); });
}

template <class Number>
bool Validator::add_number(const UpdateRecord& update, const Target& target) {
    const auto old = load<Number>(part_of(target.staged, update.offset));
    const auto amount =
        load<Number>(sizeof(Number) > sizeof update.amount ? update.value : &update.amount);
    Number result{};
    bool overflows = false;
    if constexpr (std::is_floating_point_v<Number>) {
        if (!std::isfinite(amount)) {
            return reject_row(Code::does_not_fit, update,
                              "cannot take an amount that is not finite");
        }
        result = update.verb == Verb::add ? old + amount : old - amount;
        overflows = std::isfinite(old) && !std::isfinite(result);
    } else {
        overflows = update.verb == Verb::add ? __builtin_add_overflow(old, amount, &result)
                                             : __builtin_sub_overflow(old, amount, &result);
    }
    if (overflows) {
        return reject_row(Code::overflow, update, "would overflow");
    }
    transaction_.write_number(target.slot, target.row, update.offset, result);
    return true;
}

inline bool Validator::invariants_hold() {
    const UndoLog& log = transaction_.log();
    for (std::size_t i = transaction_.set_start(); i != log.size(); ++i) {
        const Change& change = log[i];
        if (change.slot >= invariants_by_slot_.size() ||
            invariants_by_slot_[change.slot] == nullptr) {
            continue;
        }
        for (const Rule* invariant : *invariants_by_slot_[change.slot]) {
            if (!holds(*invariant, change.slot, change.row().index)) {
                return false;
            }
        }
    }
    return true;
}

inline bool Validator::holds(const Rule& invariant, Slot slot, std::uint32_t index) {
    const WorldData& world = transaction_.staged();
    std::array<const void*, max_columns> rows;
    for (std::size_t i = 0; i != invariant.columns.size(); ++i) {
        const Store* store =
            invariant.columns.size() == 1
                ? &world.store(slot)
                : world.find(invariant.columns[i].type.info(), tag_of(Role::component));
        rows[i] = store == nullptr ? nullptr : store->column.find(index);
        if (rows[i] == nullptr) {
            return true;
        }
    }
    try {
        return invariant.holds(invariant.callable.get(), {index, world.generation(index)},
                               rows.data()) ||
               reject(Code::invariant, invariant.id, invariant.name);
    } catch (...) {
        return reject_for_throw(invariant);
    }
}

inline bool Validator::constraints_hold() {
    if (plan_.constraints.empty() || set_->origin == host_id) {
        return true;
    }
    for (const Rule* constraint : plan_.constraints) {
        const std::size_t raised_before = raised_.size();
        Check check{*this, Proposal{{lane_, *set_, constraint->id}, plan_},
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

inline void Validator::prefetch(const SetRecord& set) const {
    const WorldData& world = transaction_.staged();
    for (const UpdateRecord* update = set.first; update != nullptr; update = update->next) {
        if (update->type == nullptr) {
            continue;
        }
        const Binding& cached = bindings_[cache_line_for(*update->type, Role::component)];
        if (cached.type == update->type) {
            world.store(cached.slot).column.prefetch(update->entity().index);
        }
    }
}

void Validator::keep_results() {
    if (set_->wants_receipt && !set_->rejected()) {
        Outcome outcome;
        if (result_) {
            outcome.result = {result_.info(), lane_.arena.copy(result_.info(), result_.data())};
        }
        const std::span<const Entity> spawned = handles_.spawned();
        auto* kept =
            static_cast<Entity*>(lane_.arena.allocate(spawned.size_bytes(), alignof(Entity)));
        std::uninitialized_copy(spawned.begin(), spawned.end(), kept);
        outcome.spawned = {kept, spawned.size()};
        set_->outcome = lane_.arena.keep(outcome);
    }
    result_ = {};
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
