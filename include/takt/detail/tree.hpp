#pragma once

#include <takt/detail/shared.hpp>
#include <takt/detail/type_info.hpp>

#include <array>

namespace takt::detail {

/// One row of a table. Its key and value follow this header in memory.
struct alignas(max_alignment) TreeNode : Counted {
    std::uint32_t height = 1;
    const TypeInfo* table = nullptr;
    std::array<Shared<TreeNode>, 2> children;
    CachedHash row_hash;
    CachedHash subtree_hash;

    static std::size_t value_offset(const TypeInfo& table) {
        return align_up(table.key->size, table.element->alignment);
    }

    [[nodiscard]] void* key() { return this + 1; }
    [[nodiscard]] const void* key() const { return this + 1; }
    [[nodiscard]] void* value() { return static_cast<std::byte*>(key()) + value_offset(*table); }
    [[nodiscard]] const void* value() const {
        return static_cast<const std::byte*>(key()) + value_offset(*table);
    }
};

void dispose(TreeNode* node) noexcept;

/// Nodes that writes have taken out of a tree, which whoever made the writes may still be reading.
using RetiredNodes = std::vector<Shared<TreeNode>>;

/// A table's rows in key order: an AVL tree whose copies share nodes. A write copies at most the
/// path to its row. Nothing that can be observed depends on the tree's shape.
class Tree {
public:
    explicit Tree(const TypeInfo& table) : table_{&table} {}

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] const TreeNode* root() const { return root_.get(); }
    [[nodiscard]] const void* find(const void* key) const;

    /// The value of a key that is present, made safe to change.
    void* write(const void* key, RetiredNodes& retired);

    /// Copies a key that is absent, and its value.
    void insert(const void* key, const void* value, RetiredNodes& retired);
    void erase(const void* key, RetiredNodes& retired);

    /// The sum of the rows' hashes. Revisits only the paths that were written.
    [[nodiscard]] std::uint64_t hash() const;

private:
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

    [[nodiscard]] const TreeNode* node() const { return depth_ == 0 ? nullptr : path_[depth_ - 1]; }

private:
    /// An AVL tree this high has over 10^10 rows.
    static constexpr std::size_t max_height = 48;

    const TreeNode* root_ = nullptr;
    std::size_t depth_ = 0;
    std::array<const TreeNode*, max_height> path_{};
};

}  // namespace takt::detail
