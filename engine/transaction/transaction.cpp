#include "transaction/transaction.hpp"

namespace takt::detail {

const World& Transaction::snapshot() {
    if (snapshot_) {
        return *snapshot_;
    }
    if (log_.size() == 0 && rewrites_.empty()) {
        return world_;
    }
    World rewound = world_;
    WorldData& world = writable(storage_of(rewound));
    log_.undo(world, 0);
    for (auto rewrite = rewrites_.rbegin(); rewrite != rewrites_.rend(); ++rewrite) {
        Column& column = world.write(rewrite->slot).column;
        for (std::uint32_t number = 0; number != rewrite->before->pages.size(); ++number) {
            if (Shared<Page> old = rewrite->before->pages[number]) {
                column.swap_page(number, old);
            }
        }
    }
    return snapshot_.emplace(rewound);
}

void Transaction::stage(const ShadowPlan& plan, Shadow& shadow) {
    const Slot slot = staged().slot_of(*plan.type, tag_of(plan.role));
    Column& column = edit().write(slot).column;
    for (std::uint32_t number = 0; number != shadow.pages.size(); ++number) {
        if (shadow.pages[number]) {
            column.swap_page(number, shadow.pages[number]);
        }
    }
    rewrites_.push_back({slot, plan.rewriter, &shadow});
}

void Transaction::undo_set() {
    log_.undo(edit(), set_start_);
    log_.truncate(set_start_);
}

void Transaction::write(Slot slot, const RowId& row, std::uint32_t offset, const void* value) {
    Store& store = edit().write(slot);
    const TypeInfo& type = part_type(row_type(info_of(store.type)), offset);
    void* part = part_of(store.write(row, retired_), offset);
    log_.note_write(*set_, slot, row, offset, type, part);
    assign(type, part, value);
}

void Transaction::insert(Slot slot, const RowId& row, const void* value) {
    edit().write(slot).insert(row, value, retired_);
    log_.note_insert(*set_, slot, row);
}

void Transaction::erase(Slot slot, const RowId& row, const void* old) {
    Store& store = edit().write(slot);
    if (row.key == nullptr) {
        return erase(slot, store.column, row.index, old);
    }
    log_.note_erase(*set_, slot, row, *info_of(store.type).element, old);
    store.erase(row, retired_);
}

void Transaction::note_thinned(PageId page) {
    constexpr std::ptrdiff_t recent = 8;  // One destroy after another takes turns among columns.
    const auto first = thinned_.end() - std::min(recent, std::ssize(thinned_));
    if (std::find(first, thinned_.end(), page) == thinned_.end()) {
        thinned_.push_back(page);
    }
}

void Transaction::commit() {
    log_.clear();
    keeps_log_ = true;
    rewrites_.clear();
    snapshot_.reset();
    for (const auto& [slot, number] : thinned_) {
        edit().write(slot).column.shrink(number);
    }
    thinned_.clear();
}

}  // namespace takt::detail
