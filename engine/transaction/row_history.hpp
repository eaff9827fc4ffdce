#pragma once

#include "transaction/transaction.hpp"

#include <boost/container/flat_map.hpp>

namespace takt::detail {

/// Who wrote something in this stage.
struct Writer {
    RuleId origin = 0;
    Entity actor;
};

/// Answers what one row held earlier in the stage. It indexes the undo log only when first asked,
/// so a stage of adds and inserts never pays for it.
class RowHistory {
public:
    explicit RowHistory(const Transaction& transaction) : transaction_{transaction} {}

    /// The row in the snapshot, or null if it was absent. Good until the next call or write.
    const void* in_snapshot(Slot slot, RowId row);

    /// The same for the row as the set in hand found it.
    const void* before_set(Slot slot, RowId row) { return before_set(find(slot, row), slot, row); }

    /// If earlier sets or rewrites left the row or field different from the snapshot: the last of
    /// them to change it.
    std::optional<Writer> conflict(Slot slot, RowId row, std::uint32_t offset);

    /// Call before the log is undone from `position` on.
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

    /// Who had last changed a field when the log ended at a position.
    struct Blame {
        std::size_t position = none;
        Writer writer;
    };

    /// A row that the log mentions. The copies keep a busy row from costing quadratic time.
    struct Row {
        std::size_t first = none;
        std::size_t latest = none;
        std::optional<Value> snapshot;
        Value before_set;
        const SetRecord* before_set_is_for = nullptr;
        boost::container::flat_map<std::uint32_t, Blame> blame_by_offset;
    };

    /// For each change in the log: its row, and the previous change to that row.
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

/// Whether two rows, either of which may be absent, agree at `offset`.
bool same_part(const TypeInfo& row_type, std::uint32_t offset, const void* a, const void* b);

}  // namespace takt::detail
