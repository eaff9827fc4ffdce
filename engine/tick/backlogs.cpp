#include "tick/backlogs.hpp"

#include "state/own_stores.hpp"

#include <algorithm>

namespace takt::detail {
namespace {

template <class Row>
const Column* rows_of(const WorldData& world, StoreTag tag) {
    const Store* store = world.find(info_of<Row>(), tag);
    return store == nullptr || store->size() == 0 ? nullptr : &store->column;
}

template <class Row>
Column& write_rows(WorldData& world, StoreTag tag) {
    return world.write(world.ensure(info_of<Row>(), tag, false)).column;
}

/// Sorts the candidates by page, and merges those of the same page.
void merge(std::vector<Candidate>& candidates) {
    std::ranges::sort(candidates, {}, &Candidate::page);
    std::size_t kept = 0;
    for (const Candidate& candidate : candidates) {
        if (kept != 0 && candidates[kept - 1].page == candidate.page) {
            candidates[kept - 1].slots |= candidate.slots;
        } else {
            candidates[kept++] = candidate;
        }
    }
    candidates.resize(kept);
}

/// Sorts by entity, and keeps only the entities that lost a component whose removal is watched.
void keep_watched_removals(std::vector<DestroyedChange>& destroyed_changes,
                           const SystemPlan& system) {
    std::ranges::sort(destroyed_changes, {}, &DestroyedChange::entity);
    auto kept = destroyed_changes.begin();
    for (auto first = destroyed_changes.begin(); first != destroyed_changes.end();) {
        const auto last =
            std::find_if(first, destroyed_changes.end(),
                         [&](const DestroyedChange& each) { return each.entity != first->entity; });
        const bool passes = std::any_of(first, last, [&](const DestroyedChange& each) {
            return (each.changes & system.columns[each.column].watch & watch_removed) != 0;
        });
        for (; first != last; ++first) {
            if (passes) {
                *kept++ = *first;
            }
        }
    }
    destroyed_changes.erase(kept, destroyed_changes.end());
}

void add(WorldData& world, const Watcher& watcher, std::span<const RowChanges::InPage> pages) {
    static constexpr Backlog empty;
    Column& rows = write_rows<Backlog>(world, watcher.tag);
    for (const RowChanges::InPage& page : pages) {
        if (watcher.recorded != watch_all && !page.changes.with(watcher.recorded).any()) {
            continue;
        }
        if (rows.find(page.page) == nullptr) {
            rows.insert(page.page, &empty);
        }
        Backlog& backlog = *static_cast<Backlog*>(rows.write(page.page));
        Backlog::for_each_kind([&](Watch kind, Mask Backlog::*mask) {
            if ((watcher.recorded & kind) != 0) {
                backlog.*mask |= page.changes.*mask;
            }
        });
    }
}

void move_to_destroyed_list(WorldData& world, const Watcher& watcher, Entity entity) {
    const std::uint32_t page = entity.index / page_slots;
    const std::uint32_t slot = entity.index % page_slots;
    const Column* pending = rows_of<Backlog>(world, watcher.tag);
    if (pending == nullptr || pending->find(page) == nullptr) {
        return;
    }
    Column& rows = write_rows<Backlog>(world, watcher.tag);
    Backlog& backlog = *static_cast<Backlog*>(rows.write(page));
    DestroyedEntity departed{entity, 0};
    Backlog::for_each_kind([&](Watch kind, Mask Backlog::*mask) {
        if ((backlog.*mask).test(slot)) {
            departed.changes |= kind;
            (backlog.*mask).reset(slot);
        }
    });
    if (!backlog.with(watch_all).any()) {
        rows.erase(page);
    }
    if (departed.changes != 0 && watcher.matches_destroyed) {
        Column& list = write_rows<DestroyedEntity>(world, watcher.tag);
        list.insert(static_cast<std::uint32_t>(list.size()), &departed);
    }
}

}  // namespace

bool read_backlog(const WorldData& world, const SystemPlan& system, SystemWork& work) {
    work.candidates.clear();
    work.destroyed_changes.clear();
    std::size_t sources = 0;
    for (std::uint32_t i = 0; i != system.columns.size(); ++i) {
        const ColumnPlan& column = system.columns[i];
        if (column.watch == 0) {
            continue;
        }
        if (const Column* rows = work.columns[i].backlog =
                rows_of<Backlog>(world, column.backlog)) {
            ++sources;
            rows->for_each_index([&](std::uint32_t page) {
                const Mask slots =
                    static_cast<const Backlog*>(rows->find(page))->with(column.watch);
                if (slots.any()) {
                    work.candidates.push_back({page, slots});
                }
            });
        }
        if (const Column* list =
                system.open ? rows_of<DestroyedEntity>(world, column.backlog) : nullptr) {
            list->for_each_index([&](std::uint32_t position) {
                const auto departed = load<DestroyedEntity>(list->find(position));
                work.destroyed_changes.push_back({departed.entity, i, departed.changes});
            });
        }
    }
    if (sources > 1) {
        merge(work.candidates);
    }
    keep_watched_removals(work.destroyed_changes, system);
    return !work.candidates.empty() || !work.destroyed_changes.empty();
}

void clear_backlog(WorldData& world, const SystemPlan& system) {
    for (const ColumnPlan& column : system.columns) {
        if (column.watch != 0 && rows_of<Backlog>(world, column.backlog) != nullptr) {
            write_rows<Backlog>(world, column.backlog).clear();
        }
        if (column.watch != 0 && rows_of<DestroyedEntity>(world, column.backlog) != nullptr) {
            write_rows<DestroyedEntity>(world, column.backlog).clear();
        }
    }
}

void post_changes(Transaction& transaction, const Plan& plan, RowChanges& changes) {
    if (transaction.log().size() == 0 && transaction.rewrites().empty()) {
        return;
    }
    const std::span<const Entity> destroyed = changes.destroyed();
    for (const TypeInfo* type : plan.watched) {
        const Slot slot = transaction.staged().slot_of(*type, tag_of(Role::component));
        const auto pages =
            slot == no_slot ? std::span<const RowChanges::InPage>{} : changes.of(slot);
        for (const Watcher& watcher : plan.of(*type).watchers) {
            if (!pages.empty()) {
                add(transaction.edit(), watcher, pages);
            }
            for (const Entity entity : destroyed) {
                move_to_destroyed_list(transaction.edit(), watcher, entity);
            }
        }
    }
}

}  // namespace takt::detail
