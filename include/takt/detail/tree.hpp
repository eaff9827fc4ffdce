#pragma once

#include <takt/detail/shared.hpp>
#include <takt/detail/type_info.hpp>

#include <array>

namespace takt::detail {

/// A node splits when it has 32 entries, so no table comes near this height.
inline constexpr std::size_t max_tree_height = 16;

/// One row of a table. Its key and value follow this header in memory, and never move.
struct alignas(max_alignment) TreeRow : Counted {
    std::uint32_t value_offset = 0;
    const TypeInfo* table = nullptr;
    CachedHash hash;

    [[nodiscard]] void* key() { return this + 1; }
    [[nodiscard]] const void* key() const { return this + 1; }
    [[nodiscard]] void* value() { return static_cast<std::byte*>(key()) + value_offset; }
    [[nodiscard]] const void* value() const {
        return static_cast<const std::byte*>(key()) + value_offset;
    }
};

/// Entries follow this header in memory. Each is the words of a key, and then a row in a leaf or a
/// child in any other node. The node holds a reference to each of those.
/// Invariant: only a root is ever empty. In an inner node, the words of each entry but the first
/// lie between the keys under the entry before it and the keys under its own.
struct TreeNode : Counted {
    static constexpr std::size_t max_entries = 32;

    union Cell {
        std::uint64_t word;
        TreeRow* row;
        TreeNode* child;
    };

    std::uint8_t count = 0;
    std::uint8_t capacity = 0;  ///< Below `max_entries` only in a root that is a leaf.
    std::uint8_t height = 0;    ///< 0 in a leaf.
    std::uint8_t width = 0;     ///< The words in each entry.
    const TypeInfo* table = nullptr;
    CachedHash hash;

    [[nodiscard]] Cell* entry(std::size_t at) {
        return reinterpret_cast<Cell*>(this + 1) + at * (width + 1U);
    }
    [[nodiscard]] const Cell* entry(std::size_t at) const {
        return reinterpret_cast<const Cell*>(this + 1) + at * (width + 1U);
    }

    [[nodiscard]] Cell& target(std::size_t at) { return entry(at)[width]; }
    [[nodiscard]] Cell target(std::size_t at) const { return entry(at)[width]; }
};

void dispose(TreeRow* row) noexcept;
void dispose(TreeNode* node) noexcept;

/// The way from a tree's root to a key, or to where it would be. Good until a row comes or goes.
struct TreePath {
    KeyWords key;
    std::array<std::uint8_t, max_tree_height> at;  ///< By height, which entry to take.
};

/// Rows that writes have taken out of a tree, which whoever made the writes may still be reading.
using RetiredRows = std::vector<Shared<TreeRow>>;

/// A table's rows in key order: a B+tree whose copies share nodes and rows. A write copies at most
/// the path to its row. Nothing that can be observed depends on the tree's shape.
class Tree {
public:
    explicit Tree(const TypeInfo& table) : table_{&table} {}

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] const TreeNode* root() const { return root_.get(); }

    /// The row at `key`, or null. One write can then follow `path` with no search.
    [[nodiscard]] const TreeRow* locate(const void* key, TreePath& path) const;

    /// The value at `key`, or null.
    [[nodiscard]] const void* find(const void* key) const;

    /// A row that is present, made safe to change.
    TreeRow& write(const TreePath& path, RetiredRows& retired);

    /// Copies a key that is absent, and its value.
    const TreeRow& insert(const TreePath& path, const void* key, const void* value);

    /// Gives the row, which is now the last of `retired`.
    const TreeRow& erase(const TreePath& path, RetiredRows& retired);

    /// Puts back a row that was erased, given its own `key()`.
    void restore(const TreePath& path, const void* key);

    /// The sum of the rows' hashes. Revisits only the paths that were written.
    [[nodiscard]] std::uint64_t hash() const;

private:
    void link(const TreePath& path, Shared<TreeRow> row);

    const TypeInfo* table_;
    Shared<TreeNode> root_;
    std::size_t size_ = 0;
};

/// A position in a tree: a row, or the end. Stepping either way from the end wraps around.
class TreeCursor {
public:
    TreeCursor() = default;

    /// The end of the tree under `root`.
    explicit TreeCursor(const TreeNode* root) : root_{root} {}

    /// Goes to the first row whose key is not below `key` or, if `after`, is above it.
    void seek(const void* key, bool after);
    void step(bool forward);

    /// Null at the end.
    [[nodiscard]] const TreeRow* row() const { return row_; }

private:
    void descend(const TreeNode* node, bool to_first);

    const TreeNode* root_ = nullptr;
    const TreeNode* leaf_ = nullptr;
    const TreeRow* row_ = nullptr;
    std::array<std::uint8_t, max_tree_height> at_{};  ///< As in a `TreePath`.
};

}  // namespace takt::detail
