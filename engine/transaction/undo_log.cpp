#include <takt/detail/undo_log.hpp>

namespace takt::detail {

void UndoEntry::restore(const TypeInfo& row_type, void* row) const {
    if (size != 0) {
        copy_few(part_of(row, offset), &old_bytes, size);
    } else {
        assign(part_type(row_type, offset), part_of(row, offset), old_pointer);
    }
}

void UndoEntry::undo(WorldData& world, RetiredRows& retired) const {
    Store& store = world.write(slot);
    if (what == What::wrote) {
        restore(row_type(info_of(store.type)), store.write(row(), retired));
    } else if (what == What::inserted) {
        store.erase(row(), retired);
    } else if (keyed()) {
        store.tree.restore(store.path_to(mark.key), mark.key);
    } else {
        store.column.insert(index(), old_value());
    }
}

// Newest first: a row written twice must end at its oldest value.
void UndoLog::rewind(WorldData& copy) const {
    RetiredRows retired;
    for (std::size_t i = size(); i-- != 0;) {
        changes_[i].undo(copy, retired);
    }
}

void UndoLog::undo(WorldData& staged, std::size_t position) {
    for (const UndoEntry* change = end(); change != begin() + position;) {
        --change;
        if (change->what == UndoEntry::What::wrote && change->size != 0 && !change->keyed()) {
            void* const row = staged.write(change->slot).column.write(change->index());
            copy_few(part_of(row, change->offset), &change->old_bytes, change->size);
        } else {
            change->undo(staged, retired_);
        }
    }
    changes_.truncate(position);
}

}  // namespace takt::detail
