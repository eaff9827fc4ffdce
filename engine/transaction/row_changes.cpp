#include "transaction/row_changes.hpp"

#include "base/types/canonical.hpp"

#include <algorithm>

namespace takt::detail {

std::span<const RowChanges::InPage> RowChanges::of(Slot slot) {
    found_.clear();
    rewritten_.clear();
    compare_rewritten_pages(slot);
    compare_logged_rows(slot);
    return found_;
}

// The shadow of a page's first rewriter holds the snapshot's page, whatever sets wrote later.
void RowChanges::compare_rewritten_pages(Slot slot) {
    const Store& store = transaction_.staged().store(slot);
    for (const StagedRewrite& rewrite : transaction_.rewrites()) {
        const std::size_t pages = rewrite.slot == slot ? rewrite.before->pages.size() : 0;
        rewritten_.resize(std::max(rewritten_.size(), pages));
        for (std::uint32_t number = 0; number != pages; ++number) {
            const Page* before = rewrite.before->page(number);
            if (before == nullptr || rewritten_[number]) {
                continue;
            }
            rewritten_[number] = true;
            const Page* after = store.column.page(number);
            Mask either = before->present;
            either |= after == nullptr ? Mask{} : after->present;
            either.for_each([&](std::uint32_t at) {
                note(info_of(store.type), number * page_slots + at,
                     before->has(at) ? before->row(at) : nullptr,
                     after != nullptr && after->has(at) ? after->row(at) : nullptr);
            });
        }
    }
}

void RowChanges::compare_logged_rows(Slot slot) {
    const UndoLog& log = transaction_.log();
    logged_.clear();
    for (std::size_t position = 0; position != log.size(); ++position) {
        const std::uint32_t index = log[position].row().index;
        const std::uint32_t page = index / page_slots;
        if (log[position].slot == slot && (page >= rewritten_.size() || !rewritten_[page])) {
            logged_.emplace_back(index, position);
        }
    }
    if (logged_.empty()) {
        return;
    }
    const Store& store = transaction_.staged().store(slot);
    const TypeInfo& type = info_of(store.type);
    scratch_rows_.resize(std::max<std::size_t>(scratch_rows_.size(), slot + 1U));
    if (scratch_rows_[slot].type() != store.type) {
        scratch_rows_[slot] = Value{store.type};
    }
    void* const scratch = scratch_rows_[slot].edit().data();

    // Each row is rewound through its changes, newest first.
    std::ranges::sort(logged_, std::greater{});
    for (auto next = logged_.begin(); next != logged_.end();) {
        const std::uint32_t index = next->first;
        const void* const after = store.column.find(index);
        const void* before = after;
        for (; next != logged_.end() && next->first == index; ++next) {
            const UndoEntry& change = log[next->second];
            if (change.what == UndoEntry::What::inserted) {
                before = nullptr;
            } else if (change.what == UndoEntry::What::erased) {
                before = change.old_value();
            } else {
                if (before != scratch) {
                    assign(type, scratch, std::exchange(before, scratch));
                }
                change.restore(type, scratch);
            }
        }
        note(type, index, before, after);
    }
}

void RowChanges::note(const TypeInfo& type, std::uint32_t index, const void* before,
                      const void* after) {
    if (before == after || (before != nullptr && after != nullptr && equal(type, before, after))) {
        return;
    }
    if (found_.empty() || found_.back().page != index / page_slots) {
        found_.emplace_back().page = index / page_slots;
    }
    Backlog& changes = found_.back().changes;
    Mask& kind = before == nullptr ? changes.added : changes.changed;
    (after == nullptr ? changes.removed : kind).set(index % page_slots);
}

// An index is never reused within a stage, so the destroyed entity is one generation behind.
std::span<const Entity> RowChanges::destroyed() {
    const UndoLog& log = transaction_.log();
    destroyed_.clear();
    for (const UndoEntry& change : log) {
        if (change.slot == living_slot && change.what == UndoEntry::What::erased) {
            const std::uint32_t index = change.index();
            destroyed_.push_back({index, transaction_.staged().generation(index) - 1});
        }
    }
    return destroyed_;
}

}  // namespace takt::detail
