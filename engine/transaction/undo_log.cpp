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
        restore(row_type(info_of(store.type)), store.write(row(), retired));
    }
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
