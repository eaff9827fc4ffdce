#pragma once

#include <takt/detail/rule.hpp>

namespace takt::detail {

/// Maps each slot to its row's position, so that one row loop serves both sparse and full pages.
class Positions {
public:
    static const std::uint16_t* at_slots() { return identity.data(); }

    /// Returns the map for one column of a batch. Valid until the next call for that column.
    const std::uint16_t* of(const Page* page, std::size_t column) {
        if (page == nullptr || !page->sparse) {
            return at_slots();
        }
        Table& table = tables_[column];
        std::uint16_t next = 0;
        page->present.for_each([&](std::uint32_t slot) { table[slot] = next++; });
        return table.data();
    }

private:
    using Table = std::array<std::uint16_t, page_slots>;

    static constexpr Table identity = [] {
        Table table{};
        for (std::uint16_t slot = 0; slot != page_slots; ++slot) {
            table[slot] = slot;
        }
        return table;
    }();

    std::array<Table, max_columns> tables_;  ///< Set only at the slots that are present.
};

}  // namespace takt::detail
