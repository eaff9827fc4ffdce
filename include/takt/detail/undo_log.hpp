#pragma once

#include <takt/detail/pod_vector.hpp>
#include <takt/detail/proposal_buffer.hpp>
#include <takt/detail/world_data.hpp>

namespace takt::detail {

/// Identifies a row of a store in one word: either a pointer to the key inside a table row, which
/// is always even, or `2 * index + 1`.
union PackedRowId {
    std::uint64_t odd_index;
    const void* key;

    static PackedRowId of(std::uint32_t index) { return {std::uint64_t{index} * 2 + 1}; }
};

/// One write to the staged state, with what it replaced.
struct UndoEntry {
    enum class What : std::uint8_t { wrote, inserted, erased };

    const SetRecord* set;
    PackedRowId mark;
    union {
        std::array<std::byte, 16> old_bytes;
        const void* old_pointer;
    };
    std::uint32_t offset;
    Slot slot;
    What what;
    std::uint8_t size;  ///< The bytes used in `old_bytes`, or 0 if `old_pointer` is used.

    [[nodiscard]] bool keyed() const { return mark.odd_index % 2 == 0; }
    [[nodiscard]] std::uint32_t index() const {
        return static_cast<std::uint32_t>(mark.odd_index / 2);
    }
    [[nodiscard]] RowId row() const { return keyed() ? RowId{0, mark.key} : RowId{index()}; }

    /// Returns the value that was overwritten or erased. Valid until the log next grows.
    [[nodiscard]] const void* old_value() const { return size != 0 ? &old_bytes : old_pointer; }

    /// Writes the old value back into `row`, which may be the stored row or a copy.
    void restore(const TypeInfo& row_type, void* row) const;

    void undo(WorldData& world, RetiredRows& retired) const;
};

/// Records the writes of a stage's sets, oldest first. Undoing the newest entries rolls back a
/// rejected set. Undoing all of them rebuilds the snapshot, which is done only on demand.
/// Invariant: the log holds the writes of the accepted sets, followed by the current set's. After
/// `give_up_snapshot`, the writes of accepted sets may be discarded.
class UndoLog {
public:
    [[nodiscard]] std::size_t size() const { return changes_.size(); }
    [[nodiscard]] std::size_t bytes() const { return size() * sizeof(UndoEntry); }
    [[nodiscard]] const UndoEntry& operator[](std::size_t position) const {
        return changes_[position];
    }
    [[nodiscard]] const UndoEntry* end() const { return changes_.end(); }
    [[nodiscard]] const UndoEntry* begin() const { return changes_.begin(); }

    /// Attributes the entries that follow to `set`.
    void write_for(const SetRecord& set) { set_ = &set; }

    /// Reserve room before each write, so that logging the write cannot fail.
    [[nodiscard]] bool has_room() const { return changes_.has_room(); }
    [[gnu::always_inline]] void make_room() { changes_.make_room(); }

    /// Appends an entry. The caller fills in the old value, if there is one.
    [[gnu::always_inline]] UndoEntry& add(UndoEntry::What what, Slot slot, PackedRowId row,
                                          std::uint32_t offset = whole_row, std::size_t size = 0) {
        UndoEntry& change = changes_.add_in_room();
        change.set = set_;
        change.mark = row;
        change.offset = offset;
        change.slot = slot;
        change.what = what;
        change.size = static_cast<std::uint8_t>(size);
        return change;
    }

    /// Appends an entry with its old value. `old` may be moved from.
    [[gnu::always_inline]] void add(UndoEntry::What what, Slot slot, PackedRowId row,
                                    std::uint32_t offset, const TypeInfo& type, void* old) {
        if (const std::size_t size = type.size; type.is_small) {
            copy_few(&add(what, slot, row, offset, size).old_bytes, old, size);
        } else {
            const void* const kept = old_values_.take(type, old);
            add(what, slot, row, offset).old_pointer = kept;
        }
    }

    /// Logs and overwrites a trivially copyable part of a row. The row must not be shared.
    template <class T>
    [[gnu::always_inline]] void overwrite(Slot slot, PackedRowId row, std::uint32_t offset,
                                          void* part, const T& value) {
        if constexpr (sizeof value <= sizeof(UndoEntry::old_bytes)) {
            std::memcpy(&add(UndoEntry::What::wrote, slot, row, offset, sizeof value).old_bytes,
                        part, sizeof value);
        } else {
            void* const kept = old_values_.allocate(sizeof value, alignof(T));
            std::memcpy(kept, part, sizeof value);
            add(UndoEntry::What::wrote, slot, row, offset).old_pointer = kept;
        }
        std::memmove(part, &value, sizeof value);
    }

    /// Returns the list that keeps rows removed from `table` alive, since entries point into them.
    RetiredRows& retired_from(const TypeInfo& table) {
        if (table.run_time) [[unlikely]] {
            old_values_.retain(table);
        }
        return retired_;
    }

    /// Undoes every entry in `copy`, a copy of the staged state. The log is unchanged.
    void rewind(WorldData& copy) const;

    /// Undoes the entries from `position` on in the staged state, and removes them from the log.
    void undo(WorldData& staged, std::size_t position);

    void clear() {
        changes_.clear();
        retired_.clear();
        old_values_.reset();
    }

private:
    PodVector<UndoEntry> changes_;
    const SetRecord* set_ = nullptr;
    Arena old_values_;
    RetiredRows retired_;
};

}  // namespace takt::detail
