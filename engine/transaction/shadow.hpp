#pragma once

#include "rules/plan.hpp"

namespace takt::detail {

/// One system's private copies of the pages of one type. Staging swaps them with the world's pages,
/// so the shadow then holds the old rows, whose memory the next tick reuses.
/// Invariant: in a live shadow, exactly the pages that this stage rewrote are not null.
struct Shadow {
    std::vector<Shared<Page>> pages;
    bool live = false;  ///< Its system has run in this stage, and has not failed.

    [[nodiscard]] const Page* page(std::uint32_t number) const {
        return live && number < pages.size() ? pages[number].get() : nullptr;
    }

    /// Copies `source` into page `number`, reusing that page's memory if possible.
    Page& copy(std::uint32_t number, const Page& source) {
        Shared<Page>& page = pages[number];
        if (!page || !page.unique() || page->shape() != source.shape()) {
            page = Page::make(*source.type, source.shape());
        }
        page->copy_rows(source);
        return *page;
    }
};

/// Returns the page that `column` reads: the stage's latest rewrite of it, or else the snapshot's.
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

/// Returns the reason for rejecting a rewrite of `column`, whose type another system owns.
inline std::string not_owner_reason(const Rule& rewriter, const ColumnPlan& column) {
    return label_of(rewriter) + " may not change " + column.type->name + ", which " +
           label_of(*column.foreign_owner) + " owns";
}

}  // namespace takt::detail
