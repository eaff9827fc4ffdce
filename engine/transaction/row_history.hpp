#pragma once

#include "transaction/transaction.hpp"

#include <boost/container/flat_map.hpp>

namespace takt::detail {

/// The origin and actor of a write in this stage.
struct Writer {
    RuleId origin = 0;
    Entity actor;
};

/// Finds what a row held earlier in the stage. The undo log is indexed on first use, so a stage
/// that only adds and inserts pays nothing.
class RowHistory {
public:
    explicit RowHistory(const Transaction& transaction) : transaction_{transaction} {}

    /// Returns the row in the snapshot, or null if absent. Valid until the next call or write.
    const void* in_snapshot(Slot slot, RowId row);

    /// Like `in_snapshot`, but returns the row as it was before the current set.
    const void* before_set(Slot slot, RowId row) { return before_set(find(slot, row), slot, row); }

    /// If earlier sets or rewrites left the row or field different from the snapshot, returns the
    /// last writer that changed it.
    std::optional<Writer> conflict(Slot slot, RowId row, std::uint32_t offset);

    /// Call this before the undo log is rolled back to `position`.
    void forget_from(std::size_t position) {
        for (; links_.size() > position; links_.pop_back()) {
            rows_[links_.back().row].latest = links_.back().previous;
        }
    }

    void clear();

private:
    static constexpr std::size_t none = SIZE_MAX;

    struct Key {
        Slot slot;
        RowId row;
        const TypeInfo* key_type;

        bool operator==(const Key& other) const;
    };
    struct KeyHash {
        std::size_t operator()(const Key& key) const;
    };

    /// Caches the last writer of a field, as of `position` in the undo log.
    struct Blame {
        std::size_t position = none;
        Writer writer;
    };

    /// A row in the undo log. The cached copies avoid quadratic time for a much-written row.
    struct Row {
        std::size_t first = none;
        std::size_t latest = none;
        std::optional<Value> snapshot;
        Value before_set;
        const SetRecord* before_set_is_for = nullptr;
        boost::container::flat_map<std::uint32_t, Blame> blame_by_offset;
    };

    /// For each entry of the undo log: its row, and the previous entry for that row.
    struct Link {
        std::size_t row;
        std::size_t previous;
    };

    [[nodiscard]] Key key_of(Slot slot, RowId row) const;
    [[nodiscard]] const TypeInfo& type_at(Slot slot) const;
    [[nodiscard]] const Page* first_rewritten_page(Slot slot, RowId row) const;
    Row* find(Slot slot, RowId row);
    void step_back(std::size_t position, Value& row) const;
    [[nodiscard]] Value rewound(const Row& history, std::size_t position) const;
    const void* before_set(Row* history, Slot slot, RowId row);
    Writer blame_sets(Row& history, std::uint32_t offset, const void* before);
    [[nodiscard]] Writer blame_rewrites(Slot slot, RowId row, std::uint32_t offset,
                                        const void* before) const;

    const Transaction& transaction_;
    boost::unordered_flat_map<Key, std::size_t, KeyHash> index_;
    std::vector<Row> rows_;
    std::vector<Link> links_;
};

/// Returns whether two rows, either of which may be null, are equal at `offset`.
bool same_part(const TypeInfo& row_type, std::uint32_t offset, const void* a, const void* b);

}  // namespace takt::detail
