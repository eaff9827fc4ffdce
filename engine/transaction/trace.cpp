#include "transaction/trace.hpp"

#include "base/types/canonical.hpp"
#include "state/own_stores.hpp"

#include <algorithm>

namespace takt::detail {

void Trace::clear() {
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
    marks_.push_back({log_size, update.author, first_set_rank + sets_});
    if (with_updates_ && by_acceptor) {
        updates.push_back(
            {attribution(stage_context, set.origin, update.author, set.actor, marks_.back().rank),
             to_string(update_of(*stage_context.plan, update))});
    }
}

void Trace::emitting(const StageContext& stage_context, const SetRecord& set,
                     const UpdateRecord& update) {
    const TypeRules& rules = stage_context.plan->of(*update.type);
    if (!rules.readers.empty() || !rules.handlers.empty()) {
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
    if (transaction.log().size() != 0 || !rewrites.empty()) {
        Shared<WorldData> copy = transaction.storage();
        WorldData& world = writable(copy);
        rewind_sets(stage_context, transaction.log(), world);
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
}

void Trace::rewind_sets(const StageContext& stage_context, const UndoLog& log, WorldData& world) {
    RetiredRows retired;
    for (std::size_t end = log.size(); end != 0; marks_.pop_back()) {
        const Mark& mark = marks_.back();
        const std::ptrdiff_t first = std::ssize(writes);
        while (end != mark.position) {
            const UndoEntry& entry = log[--end];
            const TypeInfo& type = row_type(info_of(world.store(entry.slot).type));
            Value after{view_of(type, world.store(entry.slot).find(entry.row()))};
            entry.undo(world, retired);
            note(attribution(stage_context, entry.set->origin, mark.author, entry.set->actor,
                             mark.rank),
                 world, entry.slot, entry.row(), world.store(entry.slot).find(entry.row()),
                 std::move(after));
        }
        // A destroy erases rows in store order, which loading does not preserve, so sort them.
        std::sort(writes.begin() + first, writes.end(),
                  [](const TracedWrite& a, const TracedWrite& b) {
                      return std::tie(a.tag, a.type.name()) > std::tie(b.tag, b.type.name());
                  });
    }
}

void Trace::rewind_rewrite(const Attribution& by, const StagedRewrite& rewrite, WorldData& world) {
    Column& column = world.write(rewrite.slot).column;
    for (auto number = static_cast<std::uint32_t>(rewrite.before->pages.size()); number-- != 0;) {
        Shared<Page> page = rewrite.before->pages[number];
        if (!page) {
            continue;
        }
        column.swap_page(number, page);
        const Page& before = *column.page(number);
        for (std::uint32_t slot = page_slots; slot-- != 0;) {
            if (before.has(slot) && !equal(*before.type, before.row(slot), page->row(slot))) {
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
