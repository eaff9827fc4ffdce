#pragma once

// Queries over run-time types.

#include <takt/detail/rule.hpp>

namespace takt {

/// The components of an `each` over run-time types. Optional components come after the required
/// ones in the callback's `rewrites` or `reads`, and are empty if the entity lacks them.
struct Query {
    std::vector<Type> rewrites{};
    std::vector<Type> reads{};
    std::vector<Type> optional_rewrites{};
    std::vector<Type> optional_reads{};

    /// The most components that a query may name.
    static constexpr std::size_t max_components = detail::max_columns;
};

/// Up to 512 entities of a query, in index order. Its columns are numbered through the query's
/// `rewrites`, `reads`, `optional_rewrites` and `optional_reads`, in that order.
///
///     for (std::size_t i = 0; i != batch.size(); ++i) {
///         batch.edit(0, i)["x"].as<double>() += batch.row(1, i)["x"].as<double>();
///     }
class QueryBatch {
public:
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] Entity entity(std::size_t i) const {
        return detail::entity_at(batch_.first, slot(i), batch_.generations);
    }

    /// Returns the row of the `i`th entity, or an empty view if an optional component is absent.
    [[nodiscard]] ValueView row(std::size_t column, std::size_t i) const {
        return find(column, i, false);
    }

    /// Returns a mutable row. Throws `Error` unless the query rewrites the column.
    [[nodiscard]] ValueRef edit(std::size_t column, std::size_t i) const {
        return find(column, i, true);
    }

    /// Makes the `i`th entity the context's current entity, so that random draws, proposals and
    /// failures are attributed to it. Enter each entity at most once. Before the first call, the
    /// context has no entity.
    void enter(std::size_t i) {
        batch_.failed_slot = slot(i);
        detail::ContextAccess::enter(context_, entity(i));
    }

private:
    template <class T, class... Argument>
    friend T detail::construct(Argument&&... arguments);

    QueryBatch(detail::Batch& batch, Context& context, std::span<const detail::ColumnUse> columns);

    [[noreturn]] void throw_misuse(std::size_t column, std::size_t i) const;

    [[nodiscard]] std::uint32_t slot(std::size_t i) const {
        if (i >= size_) [[unlikely]] {
            throw_misuse(0, i);
        }
        return slots_[i];
    }

    [[nodiscard]] ValueRef find(std::size_t column, std::size_t i, bool edits) const {
        if (column >= columns_.size() || (edits && !columns_[column].rewrites)) [[unlikely]] {
            throw_misuse(column, i);
        }
        return {columns_[column].type, batch_.row(column, slot(i))};
    }

    detail::Batch& batch_;
    Context& context_;
    std::span<const detail::ColumnUse> columns_;
    std::array<std::uint16_t, detail::page_slots> slots_;
    std::size_t size_ = 0;
};

}  // namespace takt
