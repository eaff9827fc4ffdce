#pragma once

#include <takt/detail/shared.hpp>
#include <takt/detail/type_info.hpp>

#include <algorithm>
#include <array>

namespace takt::detail {

/// An AVL tree this high has over 10^10 rows.
inline constexpr std::size_t max_tree_height = 48;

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

/// The way from a tree's root to a key, or to where it would be. Good until the tree's shape
/// changes.
struct TreeRoute {
    std::uint64_t turns = 0;  ///< From the lowest bit up, which child to take.
    std::uint32_t length = 0;

    [[nodiscard]] std::size_t turn(std::uint32_t depth) const { return (turns >> depth) & 1U; }
};

/// The node for which `order`, given its key, is 0. Else null.
template <class Order>
const TreeNode* search_tree(const TreeNode* node, TreeRoute& route, Order order) {
    TreeRoute taken;
    for (; node != nullptr; ++taken.length) {
        const int sign = order(node->key());
        if (sign == 0) {
            break;
        }
        const std::size_t side = sign > 0 ? 1 : 0;
        taken.turns |= std::uint64_t{side} << taken.length;
        node = node->children[side].get();
    }
    route = taken;
    return node;
}

/// Nodes that writes have taken out of a tree, which whoever made the writes may still be reading.
using RetiredNodes = std::vector<Shared<TreeNode>>;

/// A table's rows in key order: an AVL tree whose copies share nodes. A write copies at most the
/// path to its row. Nothing that can be observed depends on the tree's shape.
class Tree {
public:
    explicit Tree(const TypeInfo& table) : table_{&table} {}

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] const TreeNode* root() const { return root_.get(); }

    /// The value at `key`, or null.
    [[nodiscard]] const void* find(const void* key, TreeRoute& route) const;
    [[nodiscard]] const void* find(const void* key) const {
        TreeRoute unused;
        return find(key, unused);
    }

    /// The value of a key that is present, made safe to change.
    void* write(TreeRoute route, RetiredNodes& retired);

    /// Copies a key that is absent, and its value.
    void insert(TreeRoute route, const void* key, const void* value, RetiredNodes& retired);
    void erase(TreeRoute route, RetiredNodes& retired);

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

    TreeCursor(const TreeCursor& other) { *this = other; }
    TreeCursor& operator=(const TreeCursor& other) {
        if (this != &other) {
            root_ = other.root_;
            depth_ = other.depth_;
            std::copy_n(other.path_.begin(), depth_, path_.begin());
        }
        return *this;
    }
    ~TreeCursor() = default;

    /// Goes to the first row whose key is not below `key` or, if `after`, is above it.
    void seek(const void* key, bool after);
    void step(bool forward);

    [[nodiscard]] const TreeNode* node() const { return depth_ == 0 ? nullptr : path_[depth_ - 1]; }

private:
    const TreeNode* root_ = nullptr;
    std::size_t depth_ = 0;
    std::array<const TreeNode*, max_tree_height> path_;  ///< Set up to `depth_`.
};

}  // namespace takt::detail
