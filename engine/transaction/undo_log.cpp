#include "transaction/undo_log.hpp"

namespace takt::detail {

void Change::restore(const TypeInfo& row_type, void* row) const {
    if (what == What::wrote_bits) {
        std::memcpy(part_of(row, offset), &old_bits, size);
    } else {
        assign(part_type(row_type, offset), part_of(row, offset), old_value);
    }
}

void Change::undo(WorldData& world) const {
    Store& store = world.write(slot);
    if (what == What::inserted) {
        store.erase(row());
    } else if (what == What::erased) {
        store.insert(row(), old_value);
    } else {
        restore(row_type(store.type.info()), store.write(row()));
    }
}

void UndoLog::note_write(const SetRecord& set, Slot slot, RowId row, std::uint32_t offset,
                         ValueView old) {
    Change change = blank(set, slot, row, offset, Change::What::wrote_value);
    change.old_value = old_values_.copy(old.info(), old.data());
    changes_.push_back(change);
}

void UndoLog::note_insert(const SetRecord& set, Slot slot, RowId row) {
    changes_.push_back(blank(set, slot, row, whole_row, Change::What::inserted));
}

void UndoLog::note_erase(const SetRecord& set, Slot slot, RowId row, ValueView old) {
    note_write(set, slot, row, whole_row, old);
    changes_.back().what = Change::What::erased;
}

void UndoLog::undo(WorldData& world, std::size_t position) const {
    // Newest first: a row written twice must end at its oldest value.
    for (std::size_t i = changes_.size(); i-- != position;) {
        changes_[i].undo(world);
    }
}

}  // namespace takt::detail
