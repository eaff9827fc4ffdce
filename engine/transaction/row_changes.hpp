#pragma once

#include "transaction/transaction.hpp"

#include <takt/detail/backlog.hpp>
#include <takt/value.hpp>

namespace takt::detail {

/// Works out which rows of a component differ between a stage's snapshot and its staged state. The
/// cost follows what the stage wrote, and falls only on components that someone asks about.
class RowChanges {
public:
    struct InPage {
        std::uint32_t page;
        Backlog changes;
    };

    explicit RowChanges(const Transaction& transaction) : transaction_{transaction} {}

    /// Good until the next call. Pages come once each, in no particular order.
    std::span<const InPage> of(Slot slot);

    /// The entities that the stage destroyed. Good until the next call.
    std::span<const Entity> destroyed();

private:
    void compare_rewritten_pages(Slot slot);
    void compare_logged_rows(Slot slot);
    void note(const TypeInfo& type, std::uint32_t index, const void* before, const void* after);

    const Transaction& transaction_;
    std::vector<InPage> found_;
    std::vector<bool> rewritten_;                                ///< By page. Empty if none was.
    std::vector<std::pair<std::uint32_t, std::size_t>> logged_;  ///< Index, and place in the log.
    std::vector<Entity> destroyed_;
    std::vector<Value> scratch_rows_;  ///< By slot, so that rewinding a row reuses its memory.
};

}  // namespace takt::detail
