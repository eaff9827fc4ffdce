#pragma once

#include <takt/detail/lane.hpp>
#include <takt/detail/world_data.hpp>

#include <algorithm>

namespace takt::detail {

/// One write to the staged state, with what it replaced.
struct UndoEntry {
    /// Up to `wrote_8_bytes`, the value is how many bytes of `old_bits` were overwritten.
    enum class What : std::uint8_t { wrote_8_bytes = 8, wrote_value, inserted, erased };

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
    bool keyed;

    [[nodiscard]] RowId row() const {
        return keyed ? RowId{0, key} : RowId{static_cast<std::uint32_t>(index), nullptr};
    }

    /// Undoes a write on `row`, which is the row itself or a copy.
    void restore(const TypeInfo& row_type, void* row) const;

    void undo(WorldData& world, RetiredNodes& retired) const;
};

/// Every write that the sets of a stage have made, oldest first. Its end undoes a rejected set, and
/// all of it leads back to the snapshot, so nothing is copied for a snapshot that no rule asks for.
/// Invariant: it holds the writes of accepted sets, unless the snapshot has been given up, and then
/// those of the set in hand.
class UndoLog {
public:
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] const UndoEntry& operator[](std::size_t position) const {
        return changes_[position];
    }

    /// Notes a number that is about to be overwritten.
    template <class Number>
    [[gnu::always_inline]] void note_number(const SetRecord& set, Slot slot, const RowId& row,
                                            std::uint32_t offset, Number old) {
        constexpr std::size_t piece = std::min(sizeof old, sizeof(UndoEntry::old_bits));
        for (std::uint32_t done = 0; done != sizeof old; done += piece) {
            std::uint64_t bits = 0;
            std::memcpy(&bits, reinterpret_cast<const std::byte*>(&old) + done, piece);
            add(set, slot, row, offset + done, static_cast<UndoEntry::What>(piece)).old_bits = bits;
        }
    }

    /// Notes a row or field that is about to be overwritten.
    void note_write(const SetRecord& set, Slot slot, const RowId& row, std::uint32_t offset,
                    const TypeInfo& type, const void* old) {
        const void* kept = old_values_.copy(type, old);
        add(set, slot, row, offset, UndoEntry::What::wrote_value).old_value = kept;
    }

    [[gnu::always_inline]] void note_insert(const SetRecord& set, Slot slot, const RowId& row) {
        add(set, slot, row, whole_row, UndoEntry::What::inserted);
    }

    [[gnu::always_inline]] void note_erase(const SetRecord& set, Slot slot, const RowId& row,
                                           const TypeInfo& type, const void* old) {
        const void* kept = old_values_.copy(type, old);
        add(set, slot, row, whole_row, UndoEntry::What::erased).old_value = kept;
    }

    /// Undoes in `world` the changes from `position` on.
    void undo(WorldData& world, std::size_t position) const;

    void truncate(std::size_t position) { size_ = position; }

    void clear() {
        size_ = 0;
        old_values_.reset();
    }

private:
    [[gnu::always_inline]] UndoEntry& add(const SetRecord& set, Slot slot, const RowId& row,
                                          std::uint32_t offset, UndoEntry::What what) {
        if (size_ == capacity_) [[unlikely]] {
            grow();
        }
        UndoEntry& change = changes_[size_++];
        change.set = &set;
        if (row.key != nullptr) {
            change.key = row.key;
        } else {
            change.index = row.index;
        }
        change.offset = offset;
        change.slot = slot;
        change.what = what;
        change.keyed = row.key != nullptr;
        return change;
    }

    void grow();

    std::vector<UndoEntry> changes_;  // Those past `size_` are spare.
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;
    Arena old_values_;
};

}  // namespace takt::detail
