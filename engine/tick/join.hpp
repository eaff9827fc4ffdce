#pragma once

#include <takt/detail/rule.hpp>

#include <algorithm>

namespace takt::detail {

/// Narrows a batch's matches to the slots that several pages all have.
class Join {
public:
    /// Starts from `among`, or from every slot if that is null.
    Join(Batch& batch, const Mask* among) : batch_{batch} {
        if (among != nullptr) {
            batch.matches = *among;
        } else {
            batch.matches.words.fill(UINT64_MAX);
        }
    }

    void require(const Page* page) {
        if (page == nullptr) {
            fewest_ = 0;
        } else if (page->count != page_slots) {
            batch_.matches &= page->present;
            fewest_ = std::min<std::uint32_t>(fewest_, page->count);
        }
    }

    /// Returns false if nothing matches.
    bool finish() {
        batch_.dense = batch_.matches.first_gap() == fewest_ ? fewest_ : 0;
        return batch_.dense != 0 || (fewest_ != 0 && batch_.matches.any());
    }

private:
    Batch& batch_;
    std::uint32_t fewest_ = page_slots;  ///< An upper bound on the number of matches.
};

/// Returns a page's rows for a `Batch`. Rules see them as const unless they rewrite them.
inline void* rows_of(const Page* page) {
    return page == nullptr ? nullptr : const_cast<std::byte*>(page->rows());
}

}  // namespace takt::detail
