#include "schedule/query_task.hpp"

#include "transaction/exception_text.hpp"

#include <algorithm>

namespace takt::detail {

// The page arrays are filled for each page, and clearing them would dominate a small tick.
// NOLINTNEXTLINE(*-member-init)
QueryTask::QueryTask(const SystemPlan& system, const StagePlan& stage, std::span<Shadow> shadows,
                     const WorldData& snapshot, Chunk& chunk)
    : system_{system}, stage_{stage}, shadows_{shadows}, snapshot_{snapshot}, chunk_{chunk} {}

std::uint32_t QueryTask::page_count(const SystemPlan& system, const WorldData& snapshot) {
    std::uint32_t pages = UINT32_MAX;
    for (const ColumnPlan& column : system.columns) {
        const Store* store = snapshot.find(*column.type, tag_of(Role::component));
        pages = store == nullptr ? 0 : std::min(pages, store->column.page_count());
    }
    return pages;
}

void QueryTask::run(std::uint32_t first, std::uint32_t last, Context& context) {
    const Rule& rule = *system_.rule;
    for (std::uint32_t number = first; number != last; ++number) {
        batch_.matches.words.fill(UINT64_MAX);
        if (!join(system_.columns, number, sources_, batch_)) {
            drop_shadows(number);
            continue;
        }
        try {
            batch_.failed_slot = 0;
            prepare_shadows(number);
            rule.run_batch(rule.callable.get(), batch_, context);
        } catch (...) {
            chunk_.thrown = {entity_at(batch_.first, batch_.failed_slot, batch_.generations),
                             exception_text()};
            return;
        }
        if (system_.guarded) {
            guard(number);
        }
    }
}

const Page* QueryTask::page_for(const ColumnPlan& column, std::uint32_t number) const {
    for (ShadowId id = column.source; id != no_shadow; id = stage_.shadows[id].earlier) {
        if (const Page* page = shadows_[id].page(number)) {
            return page;
        }
    }
    const Store* store = snapshot_.find(*column.type, tag_of(Role::component));
    return store == nullptr ? nullptr : store->column.page(number);
}

/// Narrows `batch.matches` to the entities that have all `columns`. False if there are none.
bool QueryTask::join(const std::vector<ColumnPlan>& columns, std::uint32_t number, Pages& pages,
                     Batch& batch) const {
    std::uint32_t fewest = page_slots;
    for (std::size_t i = 0; i != columns.size(); ++i) {
        pages[i] = page_for(columns[i], number);
        if (pages[i] == nullptr) {
            return false;
        }
        batch.sources[i] = pages[i]->rows();
        batch.matches &= pages[i]->present;
        fewest = std::min<std::uint32_t>(fewest, pages[i]->count);
    }
    batch.first = number * page_slots;
    batch.generations = snapshot_.store(generation_slot).column.page(number);
    batch.dense = batch.matches.first_gap() == fewest ? fewest : 0;
    return batch.dense != 0 || batch.matches.any();
}

void QueryTask::prepare_shadows(std::uint32_t number) {
    const std::vector<ColumnPlan>& columns = system_.columns;
    for (std::size_t i = 0; i != columns.size(); ++i) {
        // The loop copies only the matches, so they must be all that the page holds.
        if (columns[i].target != no_shadow &&
            (!system_.can_be_dense || sources_[i]->count != batch_.dense)) {
            batch_.dense = 0;
        }
    }
    for (std::size_t i = 0; i != columns.size(); ++i) {
        const Page& source = *sources_[i];
        if (columns[i].target == no_shadow) {
            batch_.rows[i] = const_cast<std::byte*>(source.rows());  // The rule takes it as const.
            continue;
        }
        Shared<Page>& shadow = shadows_[columns[i].target].pages[number];
        if (!shadow || !shadow.unique() || shadow->capacity != source.capacity) {
            shadow = Page::make(*source.type, source.capacity);
        }
        if (batch_.dense == 0) {
            shadow->copy_rows(source);
        } else {
            shadow->present = source.present;
            shadow->count = source.count;
        }
        batch_.rows[i] = shadow->rows();
    }
}

void QueryTask::drop_shadows(std::uint32_t number) {
    for (const ColumnPlan& column : system_.columns) {
        if (column.target != no_shadow) {
            shadows_[column.target].pages[number] = {};
        }
    }
}

}  // namespace takt::detail
