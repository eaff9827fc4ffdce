#pragma once

#include <takt/address.hpp>
#include <takt/detail/column.hpp>
#include <takt/detail/tree.hpp>

namespace takt::detail {

/// Distinguishes the stores of one type: a `Role`, `own_tag` for the engine, or a rule's mailbox.
using StoreTag = std::uint64_t;

constexpr StoreTag tag_of(Role role) {
    return static_cast<StoreTag>(role);
}

/// Identifies a row in a store: by `key` in a table, otherwise by `index`. A resource has index 0.
struct RowId {
    std::uint32_t index = 0;
    const void* key = nullptr;
};

/// All rows of one type in one role. A table uses the tree, and everything else the column.
struct Store : Counted {
    Store(Type stored, StoreTag store_tag, bool by_entity)
        : type{std::move(stored)},
          tag{store_tag},
          per_entity{by_entity},
          column{info_of(type)},
          tree{info_of(type)} {}

    [[nodiscard]] std::size_t size() const { return column.size() + tree.size(); }

    [[nodiscard]] const void* find(RowId row) const {
        return row.key == nullptr ? column.find(row.index) : tree.find(row.key);
    }

    /// Returns an existing row for writing, copying it first if shared.
    void* write(RowId row, RetiredRows& retired) {
        return row.key == nullptr ? column.write(row.index)
                                  : tree.write(path_to(row.key), retired).value();
    }
    void insert(RowId row, const void* value) {
        row.key == nullptr ? column.insert(row.index, value)
                           : void(tree.insert(path_to(row.key), row.key, value));
    }
    void erase(RowId row, RetiredRows& retired) {
        row.key == nullptr ? void(column.erase(row.index))
                           : void(tree.erase(path_to(row.key), retired));
    }

    [[nodiscard]] TreePath path_to(const void* key) const {
        TreePath path;
        static_cast<void>(tree.locate(key, path));
        return path;
    }

    Type type;
    StoreTag tag;
    bool per_entity;            ///< Destroying an entity erases its row in this store.
    std::uint64_t version = 0;  ///< Grows with every write, so derived views know when to rebuild.
    Column column;
    Tree tree;
};

void dispose(Store* store) noexcept;

}  // namespace takt::detail
