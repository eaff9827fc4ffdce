#pragma once

#include <takt/detail/lane.hpp>
#include <takt/detail/pile.hpp>
#include <takt/detail/world_data.hpp>

namespace takt::detail {

/// A row of a store, in one word: a key that lies in its row, and so at an even address, or an
/// index, doubled and plus one.
union RowMark {
    std::uint64_t odd_index;
    const void* key;

    static RowMark of(std::uint32_t index) { return {std::uint64_t{index} * 2 + 1}; }
};

/// One write to the staged state, with what it replaced.
struct UndoEntry {
    enum class What : std::uint8_t { wrote, inserted, erased };

    const SetRecord* set;
    RowMark mark;
    union {
        std::array<std::byte, 16> old_bytes;
        const void* old_pointer;
    };
    std::uint32_t offset;
    Slot slot;
    What what;
    std::uint8_t size;  ///< Of `old_bytes`. 0 if the old value lies elsewhere.

    [[nodiscard]] bool keyed() const { return mark.odd_index % 2 == 0; }
    [[nodiscard]] std::uint32_t index() const {
        return static_cast<std::uint32_t>(mark.odd_index / 2);
    }
    [[nodiscard]] RowId row() const { return keyed() ? RowId{0, mark.key} : RowId{index()}; }

    /// What was overwritten or erased. Good until the log next grows.
    [[nodiscard]] const void* old_value() const { return size != 0 ? &old_bytes : old_pointer; }

    /// Undoes a write on `row`, which is the row itself or a copy.
    void restore(const TypeInfo& row_type, void* row) const;

    void undo(WorldData& world, RetiredRows& retired) const;
};

/// Every write that the sets of a stage have made, oldest first. Its end undoes a rejected set, and
/// all of it leads back to the snapshot, so nothing is copied for a snapshot that no rule asks for.
/// Invariant: it holds the writes of accepted sets, unless the snapshot has been given up, and then
/// those of the set in hand.
class UndoLog {
public:
    [[nodiscard]] std::size_t size() const { return changes_.size(); }
    [[nodiscard]] std::size_t bytes() const { return size() * sizeof(UndoEntry); }
    [[nodiscard]] const UndoEntry& operator[](std::size_t position) const {
        return changes_[position];
    }
    [[nodiscard]] const UndoEntry* end() const { return changes_.end(); }
    [[nodiscard]] const UndoEntry* begin() const { return changes_.begin(); }

    /// Names the set that the next entries belong to.
    void write_for(const SetRecord& set) { set_ = &set; }

    /// Each entry needs room beforehand, so that nothing can fail between a write and its note.
    [[nodiscard]] bool has_room() const { return changes_.has_room(); }
    [[gnu::always_inline]] void make_room() { changes_.make_room(); }

    /// Adds an entry, whose caller gives it any old value.
    [[gnu::always_inline]] UndoEntry& add(UndoEntry::What what, Slot slot, RowMark row,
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

    /// The same with its old value, which may be left moved from.
    [[gnu::always_inline]] void add(UndoEntry::What what, Slot slot, RowMark row,
                                    std::uint32_t offset, const TypeInfo& type, void* old) {
        if (const std::size_t size = type.size; type.is_small) {
            copy_few(&add(what, slot, row, offset, size).old_bytes, old, size);
        } else {
            const void* const kept = old_values_.take(type, old);
            add(what, slot, row, offset).old_pointer = kept;
        }
    }

    /// Replaces a trivially copyable part of a row that is safe to change.
    template <class T>
    [[gnu::always_inline]] void overwrite(Slot slot, RowMark row, std::uint32_t offset, void* part,
                                          const T& value) {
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

    /// Where the rows go that writes take out of `table`. Entries point into them.
    RetiredRows& retired_from(const TypeInfo& table) {
        if (table.run_time) [[unlikely]] {
            old_values_.retain(table);
        }
        return retired_;
    }

    /// Undoes in a copy of the staged state all that the log holds.
    void rewind(WorldData& copy) const;

    /// Undoes in the staged state the changes from `position` on, and forgets them.
    void undo(WorldData& staged, std::size_t position);

    void clear() {
        changes_.clear();
        retired_.clear();
        old_values_.reset();
    }

private:
    Pile<UndoEntry> changes_;
    const SetRecord* set_ = nullptr;
    Arena old_values_;
    RetiredRows retired_;
};

}  // namespace takt::detail
