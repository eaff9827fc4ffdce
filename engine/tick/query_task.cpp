#include "tick/query_task.hpp"

#include "tick/join.hpp"

#include <takt/text.hpp>

namespace takt::detail {
namespace {

constexpr Backlog no_backlog;
constexpr std::size_t many_rows = 500'000;

}  // namespace

// The page arrays are filled for each page, and clearing them would dominate a small tick.
// NOLINTNEXTLINE(*-member-init)
[[gnu::always_inline]] inline QueryTask::QueryTask(const SystemPlan& system, const SystemWork& work,
                                                   const StagePlan& stage,
                                                   std::span<Shadow> shadows,
                                                   const WorldData& snapshot, Chunk& chunk)
    : system_{system},
      work_{work},
      columns_{work.columns.data(), work.columns.size()},
      stage_{stage},
      shadows_{shadows},
      snapshot_{snapshot},
      chunk_{chunk} {}

// Forced inline, because GCC drops a call to a function that only prefetches.
[[gnu::always_inline]] inline void QueryTask::prefetch(const Candidate& candidate) const {
    const std::uint32_t slot = candidate.slots.first();
    for (std::size_t i = 0; i != columns_.size(); ++i) {
        const Column* column = columns_[i].snapshot;
        if (const Page* page = column == nullptr ? nullptr : column->page(candidate.page)) {
            __builtin_prefetch(page);
            __builtin_prefetch(page->rows() + slot * system_.columns[i].type->size);
        }
    }
}

void QueryTask::run_chunk(const StageContext& stage_context, const Shared<WorldData>& snapshot,
                          const SystemPlan& system, const SystemWork& work,
                          std::vector<Shadow>& shadows, std::size_t number,
                          std::uint32_t following) {
    const Rule& rule = *system.rule;
    Chunk& chunk = *work.chunks[number];
    ProposalBuffer* const buffer = rule.shape == SystemKind::pipeline ? nullptr : &chunk.buffer;
    RuleContext context{snapshot, {&stage_context, &rule, &rule, {}, buffer}};
    QueryTask task{system, work, *stage_context.stage, shadows, *snapshot, chunk};
    task.batch_.items = chunk.items.get();
    if (system.filtered) {
        return task.run_candidates(context, number == 0);
    }
    for (std::size_t page = chunk.first; page != chunk.last && !chunk.thrown; ++page) {
        const auto at = static_cast<std::uint32_t>(page);
        task.run_page(at, nullptr, page + 1 == chunk.last ? following : at + 1, context);
    }
}

void QueryTask::run_candidates(Context& context, bool is_first) {
    std::optional<Thrown> for_departed;
    if (is_first && !work_.destroyed_changes.empty()) {
        run_destroyed(context);
        for_departed = std::exchange(chunk_.thrown, {});
    }
    constexpr std::size_t lookahead = 8;
    for (std::size_t i = chunk_.first; i != chunk_.last && !chunk_.thrown; ++i) {
        if (i + lookahead < chunk_.last) {
            prefetch(work_.candidates[i + lookahead]);
        }
        run_page(work_.candidates[i].page, &work_.candidates[i].slots, no_page, context);
    }
    if (for_departed && (!chunk_.thrown || for_departed->entity < chunk_.thrown->entity)) {
        chunk_.thrown = std::move(for_departed);
    }
}

[[gnu::always_inline]] inline void QueryTask::run_page(std::uint32_t number, const Mask* candidates,
                                                       std::uint32_t next, Context& context) {
    if (!match(number, candidates)) {
        drop_shadows(number);
        return;
    }
    batch_.first = number * page_slots;
    batch_.generations = snapshot_.store(generation_slot).column.page(number);
    open_pages(number);
    if (next != no_page) {
        look_ahead(next);
    }
    run_batch(context);
    if (!chunk_.thrown && (system_.guarded || chunk_.buffer.spawns != 0)) {
        guard(number);
    }
}

/// Runs each destroyed entity as a batch of its own, with no rows.
void QueryTask::run_destroyed(Context& context) {
    const Shared<Page> generations = Page::make(info_of<std::uint32_t>(), {});
    std::vector<Backlog> backlogs(columns_.size());
    batch_.generations = generations.get();
    batch_.dense = 0;
    for (auto next = work_.destroyed_changes.begin();
         next != work_.destroyed_changes.end() && !chunk_.thrown;) {
        const Entity entity = next->entity;
        const std::uint32_t slot = entity.index % page_slots;
        std::memcpy(generations->row(slot), &entity.generation, sizeof entity.generation);
        batch_.first = entity.index - slot;
        batch_.matches = {};
        batch_.matches.set(slot);
        generations->present = batch_.matches;
        for (std::size_t i = 0; i != columns_.size(); ++i) {
            batch_.pages[i] = nullptr;
            batch_.rows[i] = nullptr;
            batch_.backlogs[i] = &(backlogs[i] = {});
        }
        for (; next != work_.destroyed_changes.end() && next->entity == entity; ++next) {
            Backlog::for_each_kind([&](Watch kind, Mask Backlog::*mask) {
                backlogs[next->column].*mask =
                    (next->changes & kind) != 0 ? batch_.matches : Mask{};
            });
        }
        run_batch(context);
    }
}

[[gnu::always_inline]] inline void QueryTask::run_batch(Context& context) {
    const Rule& rule = *system_.rule;
    const auto entity_in = [&](std::uint32_t slot) {
        return entity_at(batch_.first, slot, batch_.generations);
    };
    chunk_.matched = true;
    batch_.failed_slot = 0;
    try {
        rule.run_batch(rule.callable.get(), batch_, context);
    } catch (...) {
        chunk_.thrown = {entity_in(batch_.failed_slot), exception_text()};
    }
    if (rule.shape == SystemKind::pipeline) {
        batch_.matches.for_each(
            [&](std::uint32_t slot) { chunk_.entities.push_back(entity_in(slot)); });
    }
}

/// Finds the pages of the query's components, and the matching slots. Returns false if none match.
[[gnu::always_inline]] inline bool QueryTask::match(std::uint32_t number, const Mask* candidates) {
    Join join{batch_, candidates};
    if (system_.open) {
        join.require(snapshot_.store(living_slot).column.page(number));
    }
    for (std::size_t i = 0; i != columns_.size(); ++i) {
        const ColumnPlan& column = system_.columns[i];
        const Page* page = source_page(column, stage_, shadows_, columns_[i].snapshot, number);
        batch_.pages[i] = page;
        batch_.rows[i] = rows_of(page);
        if (column.presence == Presence::required) {
            join.require(page);
        } else if (column.presence == Presence::excluded && page != nullptr) {
            batch_.matches.remove(page->present);
        }
        if (column.watch != 0) {
            const Column* backlog = columns_[i].backlog;
            const void* since = backlog == nullptr ? nullptr : backlog->find(number);
            batch_.backlogs[i] =
                since == nullptr ? &no_backlog : static_cast<const Backlog*>(since);
        }
    }
    return join.finish();
}

/// Points the batch at pages that the rule may write.
[[gnu::always_inline]] inline void QueryTask::open_pages(std::uint32_t number) {
    for (std::size_t i = 0; i != columns_.size(); ++i) {
        batch_.positions[i] = positions_.of(batch_.pages[i], i);
        batch_.next[i] = batch_.rows[i];
        Shadow* shadow = columns_[i].shadow;
        if (batch_.pages[i] == nullptr) {
            if (shadow != nullptr) {
                shadow->pages[number] = {};
            }
        } else if (columns_[i].in_place != nullptr) {
            Page& page = columns_[i].in_place->write_page(number);
            batch_.pages[i] = &page;
            batch_.rows[i] = page.rows();
        } else if (shadow != nullptr) {
            batch_.rows[i] = shadow->copy(number, *batch_.pages[i]).rows();
        }
    }
}

void QueryTask::look_ahead(std::uint32_t number) {
    for (std::size_t i = 0; i != columns_.size(); ++i) {
        const Column* column = columns_[i].snapshot;
        const Page* next = column == nullptr ? nullptr : column->page(number);
        if (next != nullptr) {
            batch_.next[i] = next->rows();
            batch_.is_large = batch_.is_large || column->size() > many_rows;
            // A page's header spans two cache lines.
            __builtin_prefetch(next);
            __builtin_prefetch(next->rows() - 1);
        }
    }
}

void QueryTask::drop_shadows(std::uint32_t number) {
    for (const BoundColumn& column : columns_) {
        if (column.shadow != nullptr) {
            column.shadow->pages[number] = {};
        }
    }
}

}  // namespace takt::detail
