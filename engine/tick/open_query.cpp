// Prepares a query to run: finds its columns, splits it into chunks and opens its shadows.

#include "tick/backlogs.hpp"
#include "tick/proposer.hpp"

#include <algorithm>

namespace takt::detail {

Code Proposer::open_query(const SystemPlan& system, SystemWork& work) {
    const std::uint32_t pages = bind_columns(system, work);
    if (system.filtered) {
        if (!read_backlog(transaction_.staged(), system, work)) {
            return Code::no_change;
        }
        std::erase_if(work.candidates, [&](const Candidate& each) { return each.page >= pages; });
        cut_candidates(system, work);
    } else if (pages == 1) {
        work.add_chunk(0, 1);
    } else {
        work.add_chunks(pages, system.rule->parallel == true ? 1 : pages_per_chunk);
    }
    if (work.end_chunk == 0) {
        return Code::no_match;
    }
    if (keeps_old_rows_ || !system.all_in_place) {
        open_shadows(system, work, pages);
    } else {
        drop_shadows(system);
    }
    return Code::none;
}

/// Looks up the query's columns. Returns the number of pages that can hold a match.
[[gnu::always_inline]] inline std::uint32_t Proposer::bind_columns(const SystemPlan& system,
                                                                   SystemWork& work) {
    std::uint32_t pages = transaction_.staged().store(living_slot).column.page_count();
    BoundColumn* next = work.columns.data();
    for (const ColumnPlan& column : system.columns) {
        const Slot slot = transaction_.staged().slot_of(*column.type, tag_of(Role::component));
        BoundColumn& bound = *next++ = {};
        if (slot != no_slot) {
            if (column.in_place && !keeps_old_rows_) {
                bound.in_place = &transaction_.edit().write(slot).column;
            }
            bound.snapshot = &transaction_.staged().store(slot).column;
        }
        if (column.presence == Presence::required) {
            pages = slot == no_slot ? 0 : std::min(pages, bound.snapshot->page_count());
        }
    }
    return pages;
}

/// Groups candidates into chunks of about as many entities as an unfiltered chunk has indices.
void Proposer::cut_candidates(const SystemPlan& system, SystemWork& work) {
    const std::size_t most = system.rule->parallel == true ? 1 : pages_per_chunk * page_slots;
    std::size_t first = 0;
    std::size_t rows = 0;
    for (std::size_t i = 0; i != work.candidates.size(); ++i) {
        rows += work.candidates[i].slots.count();
        if (rows >= most) {
            work.add_chunk(std::exchange(first, i + 1), i + 1);
            rows = 0;
        }
    }
    if (rows != 0 || (work.end_chunk == 0 && !work.destroyed_changes.empty())) {
        work.add_chunk(first, work.candidates.size());
    }
}

void Proposer::open_shadows(const SystemPlan& system, SystemWork& work, std::uint32_t pages) {
    for (std::size_t i = 0; i != system.columns.size(); ++i) {
        if (system.columns[i].target == no_shadow) {
            continue;
        }
        Shadow& shadow = stage_->shadows[system.columns[i].target];
        shadow.live = work.columns[i].snapshot != nullptr && work.columns[i].in_place == nullptr;
        if (!shadow.live) {
            continue;
        }
        shadow.pages.resize(pages);
        work.columns[i].shadow = &shadow;
        if (!system.filtered) {
            continue;
        }
        // Only candidate pages are visited, so move the previous run's allocations to those pages.
        for (Shared<Page>& page : shadow.pages) {
            if (page) {
                spare_pages_.push_back(std::move(page));
            }
        }
        for (std::size_t n = 0; n != std::min(spare_pages_.size(), work.candidates.size()); ++n) {
            shadow.pages[work.candidates[n].page] = std::move(spare_pages_[n]);
        }
        spare_pages_.clear();
    }
}

}  // namespace takt::detail
