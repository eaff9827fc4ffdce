#include "schedule/query_task.hpp"

#include "transaction/exception_text.hpp"

#include <algorithm>

namespace takt::detail {

// The page arrays are filled for each page, and clearing them would dominate a small tick.
// NOLINTNEXTLINE(*-member-init)
QueryTask::QueryTask(const SystemPlan& system, const SystemWork& work, const StagePlan& stage,
                     std::span<Shadow> shadows, const WorldData& snapshot, Chunk& chunk)
    : system_{system},
      columns_{work.columns.data(), work.columns.size()},
      stage_{stage},
      shadows_{shadows},
      snapshot_{snapshot},
      chunk_{chunk} {}

void QueryTask::run(std::uint32_t first, std::uint32_t last, Context& context) {
    const Rule& rule = *system_.rule;
    const Column& generations = snapshot_.store(generation_slot).column;
    for (std::uint32_t number = first; number != last; ++number) {
        for (std::size_t i = 0; i != columns_.size(); ++i) {
            sources_[i] = page_for(system_.columns[i], columns_[i].snapshot, number);
        }
        batch_.matches.words.fill(UINT64_MAX);
        if (!join({sources_.data(), columns_.size()}, batch_)) {
            drop_shadows(number);
            continue;
        }
        batch_.first = number * page_slots;
        batch_.generations = generations.page(number);
        batch_.failed_slot = 0;
        open_pages(number);
        look_ahead(number + 1, number + 1 == last);
        try {
            rule.run_batch(rule.callable.get(), batch_, context);
        } catch (...) {
            chunk_.thrown = {entity_at(batch_.first, batch_.failed_slot, batch_.generations),
                             exception_text()};
            return;
        }
        if (system_.guarded || chunk_.lane.spawns != 0) {
            guard(number);
        }
    }
}

const Page* QueryTask::page_for(const ColumnPlan& column, const Column* snapshot,
                                std::uint32_t number) const {
    for (ShadowId id = column.source; id != no_shadow; id = stage_.shadows[id].earlier) {
        if (const Page* page = shadows_[id].page(number)) {
            return page;
        }
    }
    return snapshot == nullptr ? nullptr : snapshot->page(number);
}

/// Narrows `batch.matches` to the slots that all `pages` have. False if there are none.
bool QueryTask::join(std::span<const Page* const> pages, Batch& batch) {
    std::uint32_t fewest = page_slots;
    for (std::size_t i = 0; i != pages.size(); ++i) {
        if (pages[i] == nullptr) {
            return false;
        }
        batch.rows[i] = const_cast<std::byte*>(pages[i]->rows());  // Rules take these as const.
        if (pages[i]->count != page_slots) {
            batch.matches &= pages[i]->present;
            fewest = std::min<std::uint32_t>(fewest, pages[i]->count);
        }
    }
    batch.dense = batch.matches.first_gap() == fewest ? fewest : 0;
    return batch.dense != 0 || batch.matches.any();
}

/// Points the batch at pages that the rule may write.
void QueryTask::open_pages(std::uint32_t number) {
    for (std::size_t i = 0; i != columns_.size(); ++i) {
        if (columns_[i].in_place != nullptr) {
            batch_.rows[i] = columns_[i].in_place->write_page(number).rows();
        } else if (columns_[i].shadow != nullptr) {
            const Page& source = *sources_[i];
            Shared<Page>& copy = columns_[i].shadow->pages[number];
            if (!copy || !copy.unique() || copy->capacity != source.capacity) {
                copy = Page::make(*source.type, source.capacity);
            }
            copy->copy_rows(source);
            batch_.rows[i] = copy->rows();
        }
    }
}

void QueryTask::look_ahead(std::uint32_t number, bool in_next_chunk) {
    for (std::size_t i = 0; i != columns_.size(); ++i) {
        // Another thread may be replacing the pages of the next chunk.
        const Page* next = in_next_chunk ? nullptr : columns_[i].snapshot->page(number);
        __builtin_prefetch(next);
        batch_.next[i] = next == nullptr ? batch_.rows[i] : next->rows();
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
