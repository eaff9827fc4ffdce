#pragma once

#include <takt/detail/lane.hpp>
#include <takt/detail/world_data.hpp>

namespace takt::detail {

/// One write to the staged state, with what it replaced.
struct Change {
    enum class What : std::uint8_t { wrote_bits, wrote_value, inserted, erased };

    const SetRecord* set;
    union {
        std::uint64_t index;
        const void* key;  ///< Lives in an arena that lasts until commit.
    };
    union {
        std::uint64_t old_bits;
        const void* old_value;
    };
    std::uint32_t offset;
    Slot slot;
    What what;
    std::uint8_t size : 7;  ///< Of `old_bits`.
    bool keyed : 1;

    [[nodiscard]] RowId row() const {
        return keyed ? RowId{0, key} : RowId{static_cast<std::uint32_t>(index), nullptr};
    }

    /// Undoes a write on `row`, which is the row itself or a copy.
    void restore(const TypeInfo& row_type, void* row) const;

    void undo(WorldData& world) const;
};

/// Every write that the sets of a stage have made, oldest first. Its end undoes a rejected set, and
/// all of it leads back to the snapshot, so nothing is copied for a snapshot that no rule asks for.
/// Invariant: it holds the writes of accepted sets, and then those of the set in hand.
class UndoLog {
public:
    [[nodiscard]] std::size_t size() const { return changes_.size(); }
    [[nodiscard]] const Change& operator[](std::size_t position) const {
        return changes_[position];
    }

    /// Notes a number of up to 8 bytes that is about to be overwritten.
    template <class Number>
    void note_number(const SetRecord& set, Slot slot, RowId row, std::uint32_t offset, Number old) {
        Change change = blank(set, slot, row, offset, Change::What::wrote_bits);
        std::memcpy(&change.old_bits, &old, sizeof old);
        change.size = sizeof old;
        changes_.push_back(change);
    }

    /// Notes a row or field that is about to be overwritten.
    void note_write(const SetRecord& set, Slot slot, RowId row, std::uint32_t offset,
                    ValueView old);
    void note_insert(const SetRecord& set, Slot slot, RowId row);
    void note_erase(const SetRecord& set, Slot slot, RowId row, ValueView old);

    /// Undoes in `world` the changes from `position` on.
    void undo(WorldData& world, std::size_t position) const;

    void truncate(std::size_t position) { changes_.resize(position); }

    void clear() {
        changes_.clear();
        old_values_.reset();
    }

private:
    static Change blank(const SetRecord& set, Slot slot, RowId row, std::uint32_t offset,
                        Change::What what) {
        Change change{&set, {row.index}, {0}, offset, slot, what, 0, row.key != nullptr};
        if (change.keyed) {
            change.key = row.key;
        }
        return change;
    }

    std::vector<Change> changes_;
    Arena old_values_;
};

}  // namespace takt::detail
