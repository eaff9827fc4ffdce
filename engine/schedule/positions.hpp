#pragma once

#include <takt/detail/rule.hpp>

namespace takt::detail {

/// Tells a row loop where each slot's row is, so that one loop serves every shape of page.
class Positions {
public:
    static const std::uint16_t* at_slots() { return identity.data(); }

    /// For a batch's column. Good until the next call for that column.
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
