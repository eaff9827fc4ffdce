#include "transaction/undo_log.hpp"

namespace takt::detail {

void UndoEntry::restore(const TypeInfo& row_type, void* row) const {
    if (what <= What::wrote_8_bytes) {
        std::memcpy(part_of(row, offset), &old_bits, static_cast<std::size_t>(what));
    } else {
        assign(part_type(row_type, offset), part_of(row, offset), old_value);
    }
}

void UndoEntry::undo(WorldData& world, RetiredNodes& retired) const {
    Store& store = world.write(slot);
    if (what == What::inserted) {
        store.erase(row(), retired);
    } else if (what == What::erased) {
        store.insert(row(), old_value, retired);
    } else {
        restore(row_type(store.type.info()), store.write(row(), retired));
    }
}

void UndoLog::note_write(const SetRecord& set, Slot slot, const RowId& row, std::uint32_t offset,
                         ValueView old) {
    const void* kept = old_values_.copy(old.info(), old.data());
    add(set, slot, row, offset, UndoEntry::What::wrote_value).old_value = kept;
}

void UndoLog::note_insert(const SetRecord& set, Slot slot, const RowId& row) {
    add(set, slot, row, whole_row, UndoEntry::What::inserted);
}

void UndoLog::note_erase(const SetRecord& set, Slot slot, const RowId& row, ValueView old) {
    note_write(set, slot, row, whole_row, old);
    changes_[size_ - 1].what = UndoEntry::What::erased;
}

void UndoLog::grow() {
    changes_.resize(std::max<std::size_t>(2 * size_, 16));
    capacity_ = changes_.size();
}

void UndoLog::undo(WorldData& world, std::size_t position) const {
    RetiredNodes retired;
    // Newest first: a row written twice must end at its oldest value.
    for (std::size_t i = size_; i-- != position;) {
        changes_[i].undo(world, retired);
    }
}

}  // namespace takt::detail
