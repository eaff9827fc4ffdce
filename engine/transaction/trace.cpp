#include "transaction/trace.hpp"

#include "base/types/canonical.hpp"
#include "state/own_stores.hpp"

#include <algorithm>

namespace takt::detail {

Author author_of(const Attribution& by) {
    return {std::string{by.stage},
            by.step,
            std::string{by.origin},
            std::string{by.author},
            std::string{by.file},
            by.line,
            by.actor};
}

void Trace::clear() {
    rejections.clear();
    stage_ends.clear();
    writes.clear();
    updates.clear();
    earlier_plans.clear();
    marks_.clear();
    events_.clear();
    run_ = sets_ = 0;
}

void Trace::append(Trace&& later) {
    for (TracedWrite& write : later.writes) {
        writes.emplace_back(std::move(write)).attribution.run += run_;
    }
    run_ += later.run_;
}

Attribution Trace::attribution(const StageContext& stage_context, RuleId origin, RuleId author,
                               Entity actor, std::uint64_t rank) const {
    const Rule& rule = stage_context.plan->rules[author];
    return {run_,
            rank,
            stage_context.stage->stage.name(),
            stage_context.stage->in_fixed_loop ? stage_context.time : 0,
            stage_context.plan->rules[origin].name,
            rule.name,
            rule.where.file,
            rule.where.line,
            actor};
}

void Trace::reported(const SetRecord& set, std::size_t entry) {
    if (!causes_) {
        return;
    }
    // Of several operations, it is not known which was refused.
    std::vector<const UpdateRecord*> operations;
    for (const UpdateRecord* update = set.first; update != nullptr; update = update->next) {
        update->verb == Verb::apply && !update->mode.erased ? operations.push_back(update) : void();
    }
    rejections.resize(entry);
    rejections.push_back(causes_->of(set, operations.size() == 1 ? operations[0] : nullptr));
}

void Trace::proposed(const StageContext& stage_context, std::span<SetRecord* const> sets) {
    for (std::size_t i = 0; with_updates_ && i != sets.size(); ++i) {
        const SetRecord& set = *sets[i];
        const auto add = [&](RuleId author, std::string text) {
            updates.push_back({attribution(stage_context, set.origin, author, set.actor,
                                           first_set_rank + sets_ + i),
                               std::move(text)});
        };
        add(set.origin, "a set of priority " + std::to_string(set.priority));
        for (UpdateRecord* update = set.first; update != nullptr; update = update->next) {
            add(update->author, (update->mode.erased ? "erased: " : "") +
                                    to_string(update_of(*stage_context.plan, *update)));
        }
        if (set.rejected()) {
            add(set.outcome->rule, "refuse: " + std::string{set.outcome->reason});
        }
    }
}

void Trace::applying(const StageContext& stage_context, const SetRecord& set, UpdateRecord& update,
                     bool by_acceptor, std::size_t log_size) {
    operation_ = by_acceptor ? operation_ : update.verb == Verb::apply ? &update : nullptr;
    marks_.push_back({log_size, update.author, first_set_rank + sets_, operation_});
    if (with_updates_ && by_acceptor) {
        updates.push_back(
            {attribution(stage_context, set.origin, update.author, set.actor, marks_.back().rank),
             to_string(update_of(*stage_context.plan, update))});
    }
}

void Trace::emitting(const StageContext& stage_context, const SetRecord& set,
                     const UpdateRecord& update) {
    const TypeRules& rules = stage_context.plan->of(*update.type);
    if (causes_ ? !focus_ : !rules.readers.empty() || !rules.handlers.empty()) {
        events_.emplace_back(attribution(stage_context, set.origin, update.author, set.actor,
                                         first_set_rank + sets_),
                             view_of(*update.type, update.value));
    }
}

void Trace::rolled_back(std::size_t log_size, std::size_t events) {
    while (!marks_.empty() && marks_.back().position >= log_size) {
        marks_.pop_back();
    }
    events_.resize(events);
}

void Trace::judged(const StageContext& stage_context, const SetRecord& set, std::size_t log_size) {
    rolled_back(log_size, events_.size());
    while (set.rejected() && !events_.empty() &&
           events_.back().first.rank == first_set_rank + sets_) {
        events_.pop_back();
    }
    if (with_updates_ && set.rejected()) {
        updates.push_back({attribution(stage_context, set.origin, set.outcome->rule, set.actor,
                                       first_set_rank + sets_),
                           "reject: " + std::string{set.outcome->reason}});
    }
    ++sets_;
}

// Rewinds a copy of the world through the stage, so the writes are found newest first.
void Trace::committing(const StageContext& stage_context, const Transaction& transaction) {
    const auto first = static_cast<std::ptrdiff_t>(writes.size());
    const std::vector<StagedRewrite>& rewrites = transaction.rewrites();
    const std::vector<const UndoEntry*> entries =
        watched_entries(transaction.log(), transaction.staged());
    if (!entries.empty() || !rewrites.empty()) {
        Shared<WorldData> copy = transaction.storage();
        WorldData& world = writable(copy);
        rewind_sets(stage_context, transaction.log(), entries, world);
        for (std::size_t rank = rewrites.size(); rank-- != 0;) {
            const RuleId id = rewrites[rank].rewriter->id;
            rewind_rewrite(attribution(stage_context, id, id, {}, rank), rewrites[rank], world);
        }
        std::reverse(writes.begin() + first, writes.end());
    }
    const std::ptrdiff_t first_event = std::ssize(writes);
    for (const auto& [by, event] : std::exchange(events_, {})) {
        writes.push_back({by, event.type(), event_tag, {}, {}, {}, Value{event}});
    }
    std::inplace_merge(writes.begin() + first, writes.begin() + first_event, writes.end(),
                       [](const TracedWrite& a, const TracedWrite& b) {
                           return a.attribution.rank < b.attribution.rank;
                       });
    // A rejected host edit is not recorded in a replay, so it must not count as a run.
    run_ += stage_context.stage != &stage_context.plan->host_stage || std::ssize(writes) != first
                ? 1U
                : 0U;
    sets_ = 0;
    marks_.clear();
    causes_ ? causes_->clear() : void();
}

void Trace::committed(const StageContext& stage_context, const World& world) {
    if (!causes_ || focus_) {
        return;
    }
    const StagePlan& stage = *stage_context.stage;
    if (&stage == &stage_context.plan->host_stage) {
        stage_ends.clear();
    }
    stage_ends.push_back(
        {stage.stage.name(), stage.in_fixed_loop ? stage_context.time : 0, writes.size(), world});
}

// Each entry concerns one row, so undoing only those of a row takes that row back in time. The
// entries of its generation tell which entity had it.
std::vector<const UndoEntry*> Trace::watched_entries(const UndoLog& log,
                                                     const WorldData& world) const {
    std::vector<bool> is_watched;
    for (const Shared<Store>& store : world.stores()) {
        is_watched.push_back(!focus_ || is_watched.size() == generation_slot ||
                             focus_->watches(*store));
    }
    std::vector<const UndoEntry*> entries;
    for (const UndoEntry& entry : log) {
        if (is_watched[entry.slot] &&
            (!focus_ || focus_->watches(world.store(entry.slot), entry.row()))) {
            entries.push_back(&entry);
        }
    }
    return entries;
}

void Trace::rewind_sets(const StageContext& stage_context, const UndoLog& log,
                        std::span<const UndoEntry* const> entries, WorldData& world) {
    RetiredRows retired;
    std::pair<const SetRecord*, const UpdateRecord*> last;
    std::shared_ptr<const Cause> cause;
    for (; !entries.empty(); marks_.pop_back()) {
        const Mark& mark = marks_.back();
        const std::ptrdiff_t first = std::ssize(writes);
        for (; !entries.empty() && entries.back() >= log.begin() + mark.position;
             entries = entries.first(entries.size() - 1)) {
            const UndoEntry& entry = *entries.back();
            const TypeInfo& type = row_type(info_of(world.store(entry.slot).type));
            Value after{view_of(type, world.store(entry.slot).find(entry.row()))};
            entry.undo(world, retired);
            if (const std::pair now{entry.set, mark.operation};
                causes_ && std::exchange(last, now) != now) {
                cause = std::make_shared<const Cause>(causes_->of(*entry.set, mark.operation));
            }
            note(attribution(stage_context, entry.set->origin, mark.author, entry.set->actor,
                             mark.rank),
                 world, entry.slot, entry.row(), world.store(entry.slot).find(entry.row()),
                 std::move(after));
        }
        std::for_each(writes.begin() + first, writes.end(),
                      [&](TracedWrite& write) { write.cause = cause; });
        // A destroy erases rows in store order, which loading does not preserve, so sort them.
        std::sort(writes.begin() + first, writes.end(),
                  [](const TracedWrite& a, const TracedWrite& b) {
                      return std::tie(a.tag, a.type.name()) > std::tie(b.tag, b.type.name());
                  });
    }
}

void Trace::rewind_rewrite(const Attribution& by, const StagedRewrite& rewrite, WorldData& world) {
    if (focus_ && !focus_->watches(world.store(rewrite.slot))) {
        return;
    }
    Column& column = world.write(rewrite.slot).column;
    for (auto number = static_cast<std::uint32_t>(rewrite.before->pages.size()); number-- != 0;) {
        Shared<Page> page = rewrite.before->pages[number];
        if (!page || (focus_ && number != focus_->index / page_slots)) {
            continue;
        }
        column.swap_page(number, page);
        const Page& before = *column.page(number);
        for (std::uint32_t slot = page_slots; slot-- != 0;) {
            if (before.has(slot) && (!focus_ || slot == focus_->index % page_slots) &&
                !equal(*before.type, before.row(slot), page->row(slot))) {
                note(by, world, rewrite.slot, {number * page_slots + slot}, before.row(slot),
                     Value{view_of(*before.type, page->row(slot))});
            }
        }
    }
}

void Trace::note(const Attribution& by, const WorldData& world, Slot slot, RowId row,
                 const void* before, Value after) {
    const Store& store = world.store(slot);
    const ValueView old = view_of(row_type(info_of(store.type)), before);
    if (slot == generation_slot || slot == name_index_slot || store.tag > own_tag || old == after) {
        return;
    }
    writes.push_back(
        {by, store.type, store.tag,
         store.per_entity ? Entity{row.index, world.generation(row.index)} : Entity{},
         row.key == nullptr ? Value{} : Value{view_of(*info_of(store.type).key, row.key)},
         Value{old}, std::move(after)});
}

}  // namespace takt::detail
