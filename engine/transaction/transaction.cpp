#include "transaction/transaction.hpp"

#include <algorithm>

namespace takt::detail {
namespace {

void swap_pages(Column& column, Shadow& shadow) {
    for (std::uint32_t number = 0; number != shadow.pages.size(); ++number) {
        if (shadow.pages[number]) {
            column.swap_page(number, shadow.pages[number]);
        }
    }
}

}  // namespace

const World& Transaction::snapshot() {
    if (snapshot_) {
        return *snapshot_;
    }
    if (writer_.log.size() == 0 && rewrites_.empty()) {
        return world_;
    }
    World rewound = world_;
    WorldData& world = writable(storage_of(rewound));
    writer_.log.rewind(world);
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
    swap_pages(edit().write(slot).column, shadow);
    rewrites_.push_back({slot, plan.rewriter, &shadow});
}

void Transaction::unstage() {
    for (; !rewrites_.empty(); rewrites_.pop_back()) {
        swap_pages(edit().write(rewrites_.back().slot).column, *rewrites_.back().before);
    }
}

void Transaction::note_thinned(Slot slot, std::uint32_t number) {
    const PageId page{slot, number};
    constexpr std::ptrdiff_t recent = 8;  // Successive destroys cycle through several columns.
    const auto first = thinned_.end() - std::min(recent, std::ssize(thinned_));
    if (std::find(first, thinned_.end(), page) == thinned_.end()) {
        thinned_.push_back(page);
    }
}

void Transaction::commit() {
    writer_.log.clear();
    keeps_log_ = true;
    rewrites_.clear();
    snapshot_.reset();
    for (const auto& [slot, number] : thinned_) {
        edit().write(slot).column.shrink(number);
    }
    thinned_.clear();
}

}  // namespace takt::detail
