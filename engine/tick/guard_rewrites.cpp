// Checks one page of a system's rewrites for ownership, invariants and provisional handles.

#include "base/types/canonical.hpp"
#include "tick/join.hpp"
#include "tick/query_task.hpp"
#include "transaction/handles.hpp"

#include <takt/text.hpp>

#include <algorithm>

namespace takt::detail {

void QueryTask::guard(std::uint32_t number) {
    std::vector<RejectedRewrite>& rejected = chunk_.rejected_rewrites;
    const auto rejected_before = static_cast<std::ptrdiff_t>(rejected.size());
    for (std::size_t i = 0; i != system_.columns.size(); ++i) {
        if (batch_.pages[i] == nullptr) {
            continue;
        }
        if (system_.columns[i].foreign_owner != nullptr) {
            guard_ownership(i, number);
        }
        if (chunk_.buffer.spawns != 0 && columns_[i].shadow != nullptr &&
            system_.columns[i].type->has_entity) {
            guard_handles(i, number);
        }
    }
    for (const InvariantPlan& invariant : system_.invariants) {
        guard_invariant(invariant, number);
    }
    std::ranges::sort(rejected.begin() + rejected_before, rejected.end(), {},
                      &RejectedRewrite::entity);
}

void QueryTask::guard_ownership(std::size_t column, std::uint32_t number) {
    const ColumnPlan& plan = system_.columns[column];
    const Page& rewritten = *columns_[column].shadow->pages[number];
    Mask{batch_.matches}.for_each([&](std::uint32_t slot) {
        if (rewritten.has(slot) &&
            !equal(*plan.type, rewritten.row(slot), batch_.pages[column]->row(slot))) {
            revert_rewrite(slot, Code::not_owner, *plan.foreign_owner,
                           not_owner_reason(*system_.rule, plan));
        }
    });
}

void QueryTask::guard_handles(std::size_t column, std::uint32_t number) {
    const Page& rewritten = *columns_[column].shadow->pages[number];
    Mask{batch_.matches}.for_each([&](std::uint32_t slot) {
        if (rewritten.has(slot) && holds_provisional(*rewritten.type, rewritten.row(slot))) {
            revert_rewrite(slot, Code::foreign_handle, *system_.rule, foreign_handle_reason);
        }
    });
}

void QueryTask::guard_invariant(const InvariantPlan& invariant, std::uint32_t number) {
    const Rule& rule = *invariant.rule;
    Pages pages;
    Batch checked;
    checked.first = batch_.first;
    checked.generations = batch_.generations;
    Join join{checked, &batch_.matches};
    for (std::size_t i = 0; i != invariant.columns.size(); ++i) {
        const Store* store = snapshot_.find(*invariant.columns[i].type, tag_of(Role::component));
        pages[i] = source_page(invariant.columns[i], stage_, shadows_,
                               store == nullptr ? nullptr : &store->column, number);
        join.require(pages[i]);
        checked.rows[i] = rows_of(pages[i]);
        checked.positions[i] = positions_.of(pages[i], i);
    }
    if (!join.finish()) {
        return;
    }
    // Nearly every page passes this tight loop. Only a page that fails is checked row by row.
    try {
        if (rule.holds_for_batch != nullptr && rule.holds_for_batch(rule.callable.get(), checked)) {
            return;
        }
    } catch (...) {
        exception_text();
    }
    checked.matches.for_each([&](std::uint32_t slot) {
        std::array<const void*, max_columns> rows;
        for (std::size_t i = 0; i != invariant.columns.size(); ++i) {
            rows[i] = pages[i]->row(slot);
        }
        try {
            const Entity entity = entity_at(checked.first, slot, checked.generations);
            if (!rule.holds(rule.callable.get(), entity, rows.data())) {
                revert_rewrite(slot, Code::invariant, rule, rule.name);
            }
        } catch (...) {
            revert_rewrite(slot, Code::threw, rule, threw_reason(rule), exception_text());
        }
    });
}

/// Restores one entity's old rows, records the rejection, and excludes it from later checks.
void QueryTask::revert_rewrite(std::uint32_t slot, Code code, const Rule& rule,
                               std::string_view reason, std::string_view detail) {
    for (std::size_t i = 0; i != system_.columns.size(); ++i) {
        const ColumnPlan& column = system_.columns[i];
        const Page* source = batch_.pages[i];
        if (column.target != no_shadow && source != nullptr && source->has(slot)) {
            assign(*column.type, batch_.row(i, slot), source->row(slot));
        }
    }
    batch_.matches.reset(slot);
    Arena& arena = chunk_.buffer.arena;
    chunk_.rejected_rewrites.push_back({entity_at(batch_.first, slot, batch_.generations),
                                        {code, rule.id, arena.copy(reason), arena.copy(detail)}});
}

}  // namespace takt::detail
