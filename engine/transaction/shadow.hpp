#pragma once

#include "rules/plan.hpp"

namespace takt::detail {

/// One system's private copies of the pages of one type. Staging swaps them with the world's,
/// after which they hold the rows as they were before, and serve as the next tick's copies.
/// Invariant: in a live shadow, exactly the pages that this stage rewrote are not null.
struct Shadow {
    std::vector<Shared<Page>> pages;
    bool live = false;  ///< Its system has run in this stage, and has not failed.

    [[nodiscard]] const Page* page(std::uint32_t number) const {
        return live && number < pages.size() ? pages[number].get() : nullptr;
    }

    /// Makes a page a copy of `source`, in the memory that it has if it can.
    Page& copy(std::uint32_t number, const Page& source) {
        Shared<Page>& page = pages[number];
        if (!page || !page.unique() || page->shape() != source.shape()) {
            page = Page::make(*source.type, source.shape());
        }
        page->copy_rows(source);
        return *page;
    }
};

/// The page that `column` starts from: the last rewrite of it so far, or else the snapshot's.
inline const Page* source_page(const ColumnPlan& column, const StagePlan& stage,
                               std::span<const Shadow> shadows, const Column* snapshot,
                               std::uint32_t number) {
    for (ShadowId id = column.source; id != no_shadow; id = stage.shadows[id].earlier) {
        if (const Page* page = shadows[id].page(number)) {
            return page;
        }
    }
    return snapshot == nullptr ? nullptr : snapshot->page(number);
}

/// Why a rewrite of `column` is taken back, given that another system owns it.
inline std::string not_owner_reason(const Rule& rewriter, const ColumnPlan& column) {
    return label_of(rewriter) + " may not change " + column.type->name + ", which " +
           label_of(*column.foreign_owner) + " owns";
}

}  // namespace takt::detail
