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

/// A B+tree node. Its entries follow this header in memory: each has a key's words, then a counted
/// reference to a row (in a leaf) or a child node.
/// Invariant: only a root is ever empty. In an inner node, the words of each entry but the first
/// separate the keys under the previous entry from the keys under this entry.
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
    std::uint8_t width = 0;     ///< The number of key words in each entry.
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

/// The path from the root to a key or its insertion point. Valid until the next insert or erase.
struct TreePath {
    KeyWords key;
    std::array<std::uint8_t, max_tree_height> at;  ///< The entry to follow at each height.
};

/// Keeps alive the rows that writes removed or replaced, since the writer may still read them.
using RetiredRows = std::vector<Shared<TreeRow>>;

/// A table's rows in key order: a B+tree whose copies share nodes and rows. A write copies at most
/// the path to its row. Nothing that can be observed depends on the tree's shape.
class Tree {
public:
    explicit Tree(const TypeInfo& table) : table_{&table} {}

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] const TreeNode* root() const { return root_.get(); }

    /// Returns the row at `key`, or null. Fills in `path`, so that one write can skip the search.
    [[nodiscard]] const TreeRow* locate(const void* key, TreePath& path) const;

    /// Returns the value at `key`, or null.
    [[nodiscard]] const void* find(const void* key) const;

    /// Returns an existing row for writing, copying it and its path first if shared.
    TreeRow& write(const TreePath& path, RetiredRows& retired);

    /// Inserts copies of `key`, which must be absent, and `value`.
    const TreeRow& insert(const TreePath& path, const void* key, const void* value);

    /// Moves the row at `path` to the end of `retired`, and returns it.
    const TreeRow& erase(const TreePath& path, RetiredRows& retired);

    /// Reinserts an erased row. `key` must be the pointer that the row's own `key()` returns.
    void restore(const TreePath& path, const void* key);

    /// Returns the sum of the rows' hashes, recomputing only the paths that were written.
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

    /// Starts at the end of the tree under `root`.
    explicit TreeCursor(const TreeNode* root) : root_{root} {}

    /// Moves to the lower bound of `key` or, if `after`, to its upper bound.
    void seek(const void* key, bool after);
    void step(bool forward);

    /// Returns the current row, or null at the end.
    [[nodiscard]] const TreeRow* row() const { return row_; }

private:
    void descend(const TreeNode* node, bool to_first);

    const TreeNode* root_ = nullptr;
    const TreeNode* leaf_ = nullptr;
    const TreeRow* row_ = nullptr;
    std::array<std::uint8_t, max_tree_height> at_{};  ///< As in a `TreePath`.
};

}  // namespace takt::detail
