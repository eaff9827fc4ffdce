#pragma once

#include <takt/detail/rule.hpp>

#include <algorithm>

namespace takt::detail {

/// Finds the slots that several pages all have.
struct Join {
    /// Starts from `among`, or from every slot if that is null.
    explicit Join(const Mask* among) {
        if (among != nullptr) {
            slots = *among;
        } else {
            slots.words.fill(UINT64_MAX);
        }
    }

    void require(const Page* page) {
        if (page == nullptr) {
            fewest = 0;
        } else if (page->count != page_slots) {
            slots &= page->present;
            fewest = std::min<std::uint32_t>(fewest, page->count);
        }
    }

    /// Gives the batch its matches. False if there are none.
    bool finish(Batch& batch) const {
        batch.matches = slots;
        batch.dense = slots.first_gap() == fewest ? fewest : 0;
        return batch.dense != 0 || (fewest != 0 && slots.any());
    }

    Mask slots;
    std::uint32_t fewest = page_slots;  ///< No more than this many can match.
};

}  // namespace takt::detail
