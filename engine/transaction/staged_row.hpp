#pragma once

// Accessors for one row of the staged state, which may be absent. The two classes have the same
// interface, and record each insert and erase in the undo log.

#include "transaction/transaction.hpp"

namespace takt::detail {

/// A component or a resource.
class ColumnRow {
public:
    ColumnRow(Transaction& transaction, Slot slot, std::uint32_t index)
        : transaction_{transaction}, slot_{slot}, index_{index} {}

    [[nodiscard]] RowId id() const { return {index_}; }

    /// Returns the row, or null if it is absent. Call this or `open` before any change.
    [[nodiscard, gnu::always_inline]] const void* find() const {
        return transaction_.staged().store(slot_).column.find(index_);
    }

    /// Like `find`, but returns the row for writing, copying its page first if shared.
    [[nodiscard, gnu::always_inline]] void* open() const {
        return find() == nullptr ? nullptr : column().write(index_);
    }

    /// Returns the row's id for the undo log. The row must be present.
    [[nodiscard]] PackedRowId mark() const { return PackedRowId::of(index_); }

    [[gnu::always_inline]] void insert(const void* value) const { insert(column(), value); }
    [[gnu::always_inline]] void erase() const { erase(column()); }

    /// These overloads take the row's column, already unshared. The undo log must have room.
    [[gnu::always_inline]] void insert(Column& rows, const void* value) const {
        rows.insert(index_, value);
        transaction_.log().add(UndoEntry::What::inserted, slot_, mark());
    }

    [[gnu::always_inline]] void erase(Column& rows) const {
        const auto keep = [&](void* old) __attribute__((always_inline)) {
            transaction_.log().add(UndoEntry::What::erased, slot_, mark(), whole_row, rows.type(),
                                   old);
        };
        if (rows.erase(index_, keep)) [[unlikely]] {
            transaction_.note_thinned(slot_, index_ / page_slots);
        }
    }

private:
    [[nodiscard, gnu::always_inline]] Column& column() const {
        return transaction_.write(slot_).column;
    }

    Transaction& transaction_;
    Slot slot_;
    std::uint32_t index_;
};

/// A row of a table. The constructor searches for the key once, and writes reuse the path.
class KeyedRow {
public:
    // NOLINTNEXTLINE(*-member-init): the search fills in the path.
    KeyedRow(Transaction& transaction, Slot slot, const void* key)
        : transaction_{transaction},
          slot_{slot},
          key_{key},
          row_{transaction.staged().store(slot).tree.locate(key, path_)} {}

    [[nodiscard]] RowId id() const { return {0, key_}; }
    [[nodiscard]] const void* find() const { return row_ == nullptr ? nullptr : row_->value(); }

    [[nodiscard]] void* open() {
        if (row_ == nullptr) {
            return nullptr;
        }
        TreeRow& row = tree().write(path_, transaction_.log().retired_from(*row_->table));
        row_ = &row;
        return row.value();
    }

    [[nodiscard]] PackedRowId mark() const { return {.key = row_->key()}; }

    void insert(const void* value) {
        row_ = &tree().insert(path_, key_, value);
        // Keeps a run-time table type alive, since undoing the insert will retire the row.
        static_cast<void>(transaction_.log().retired_from(*row_->table));
        transaction_.log().add(UndoEntry::What::inserted, slot_, mark());
    }

    void erase() {
        tree().erase(path_, transaction_.log().retired_from(*row_->table));
        transaction_.log().add(UndoEntry::What::erased, slot_, mark()).old_pointer = row_->value();
    }

private:
    [[nodiscard]] Tree& tree() const { return transaction_.write(slot_).tree; }

    Transaction& transaction_;
    Slot slot_;
    const void* key_;
    TreePath path_;
    const TreeRow* row_;
};

}  // namespace takt::detail
