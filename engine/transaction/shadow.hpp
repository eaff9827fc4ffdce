#pragma once

#include "rules/plan.hpp"

namespace takt::detail {

/// One system's private copies of the pages of one component. Staging swaps them with the world's,
/// after which they hold the rows as they were before, and serve as the next tick's copies.
/// Invariant: in a live shadow, exactly the pages that this stage rewrote are not null.
struct Shadow {
    std::vector<Shared<Page>> pages;
    bool live = false;  ///< Its system has run in this stage, and has not failed.

    [[nodiscard]] const Page* page(std::uint32_t number) const {
        return live && number < pages.size() ? pages[number].get() : nullptr;
    }
};

}  // namespace takt::detail
