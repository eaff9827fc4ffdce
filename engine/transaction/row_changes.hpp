#pragma once

#include "transaction/transaction.hpp"

#include <takt/detail/backlog.hpp>
#include <takt/value.hpp>

namespace takt::detail {

/// Finds the rows of a component that differ between a stage's snapshot and its staged state. The
/// cost is proportional to what the stage wrote, and is paid only for the components asked about.
class RowChanges {
public:
    struct InPage {
        std::uint32_t page;
        Backlog changes;
    };

    explicit RowChanges(const Transaction& transaction) : transaction_{transaction} {}

    /// Returns a store's changes, one entry per page, in any order. Valid until the next call.
    std::span<const InPage> of(Slot slot);

    /// Returns the entities that the stage destroyed. Valid until the next call.
    std::span<const Entity> destroyed();

private:
    void compare_rewritten_pages(Slot slot);
    void compare_logged_rows(Slot slot);
    void note(const TypeInfo& type, std::uint32_t index, const void* before, const void* after);

    const Transaction& transaction_;
    std::vector<InPage> found_;
    std::vector<bool> rewritten_;  ///< Indexed by page. Empty if no page was rewritten.
    std::vector<std::pair<std::uint32_t, std::size_t>> logged_;  ///< Row index, log position.
    std::vector<Entity> destroyed_;
    std::vector<Value> scratch_rows_;  ///< By slot, so that rewinding a row reuses its memory.
};

}  // namespace takt::detail
