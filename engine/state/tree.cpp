// Writing a tree. Each step allocates before it changes anything, so that a tree can still be
// freed once memory has run out.

#include <takt/detail/tree.hpp>

#include <algorithm>

namespace takt::detail {
namespace {

using TreeCell = TreeNode::Cell;

/// By height, the nodes on the way to a row.
using PathNodes = std::array<TreeNode*, max_tree_height>;

Shared<TreeRow> make_row(const TypeInfo& table, const void* key, const void* value) {
    const std::size_t offset = align_up(table.key->size, table.element->alignment);
    auto* row = ::new (::operator new(sizeof(TreeRow) + offset + table.element->size)) TreeRow{};
    row->value_offset = static_cast<std::uint32_t>(offset);
    row->table = &table;
    bool has_key = false;
    try {
        copy_construct(*table.key, row->key(), key);
        has_key = true;
        copy_construct(*table.element, row->value(), value);
    } catch (...) {
        if (has_key) {
            destroy(*table.key, row->key());
        }
        ::operator delete(row);
        throw;
    }
    return Shared<TreeRow>{row};
}

Shared<TreeNode> make_node(const TypeInfo& table, std::size_t height,
                           std::size_t capacity = TreeNode::max_entries) {
    const std::size_t width = table.key_layout.width;
    const std::size_t size = sizeof(TreeNode) + capacity * (width + 1) * sizeof(TreeCell);
    Shared<TreeNode> node{::new (::operator new(size)) TreeNode{}};
    node->capacity = static_cast<std::uint8_t>(capacity);
    node->height = static_cast<std::uint8_t>(height);
    node->width = static_cast<std::uint8_t>(width);
    node->table = &table;
    return node;
}

void move_entries(TreeNode& to, std::size_t at, const TreeNode& from, std::size_t first,
                  std::size_t count) {
    std::memmove(to.entry(at), from.entry(first), count * (from.width + 1U) * sizeof(TreeCell));
}

/// Appends the entries of `from` to `to`, adding a reference to each row or child.
void share_entries(TreeNode& to, const TreeNode& from) {
    move_entries(to, to.count, from, 0, from.count);
    to.count = static_cast<std::uint8_t>(to.count + from.count);
    for (std::size_t at = 0; at != from.count; ++at) {
        const TreeCell target = from.target(at);
        from.height == 0 ? target.row->add_reference() : target.child->add_reference();
    }
}

Shared<TreeNode> copy_node(const TreeNode& node, std::size_t capacity) {
    Shared<TreeNode> copy = make_node(*node.table, node.height, capacity);
    share_entries(*copy, node);
    return copy;
}

[[gnu::noinline]] void unshare(TreeNode*& child) {
    const Shared<TreeNode> old{std::exchange(child, copy_node(*child, child->capacity).release())};
}

/// Returns a child for writing, copying it first if shared.
inline TreeNode& own_child(TreeNode& parent, std::size_t at) {
    TreeNode*& child = parent.target(at).child;
    if (!child->unique()) [[unlikely]] {
        unshare(child);
    }
    child->hash.forget();
    return *child;
}

/// Copies any shared nodes along `path`, stores the path's nodes in `nodes`, and returns the leaf.
inline TreeNode& own_path(Shared<TreeNode>& root, const TreePath& path, PathNodes& nodes) {
    if (!root.unique()) [[unlikely]] {
        root = copy_node(*root, root->capacity);
    }
    root->hash.forget();
    TreeNode* node = root.get();
    for (std::size_t height = node->height; height != 0; --height) {
        nodes[height] = node;
        node = &own_child(*node, path.at[height]);
    }
    return *(nodes[0] = node);
}

/// Inserts an entry at `at`, and returns the cell for its row or child pointer.
inline TreeCell& open_entry(TreeNode& node, std::size_t at, const void* words) {
    move_entries(node, at + 1, node, at, node.count - at);
    ++node.count;
    TreeCell* const entry = node.entry(at);
    for (std::size_t i = 0, width = node.width; i != width; ++i) {
        entry[i].word = load<std::uint64_t>(static_cast<const std::uint64_t*>(words) + i);
    }
    return node.target(at);
}

inline void close_entry(TreeNode& node, std::size_t at) {
    --node.count;
    move_entries(node, at, node, at + 1, node.count - at);
}

/// Links a row into a leaf that is full, splitting nodes from there upwards.
void split_for(Shared<TreeNode>& root, const TreePath& path, const PathNodes& nodes,
               Shared<TreeRow> row) {
    constexpr std::size_t full = TreeNode::max_entries;
    const std::size_t top = root->height;
    std::array<Shared<TreeNode>, max_tree_height> fresh;
    std::size_t splits = 0;
    for (; splits <= top && nodes[splits]->count == full; ++splits) {
        fresh[splits] = make_node(*root->table, splits);
    }
    TreeNode* parent = splits <= top ? nodes[splits] : nullptr;
    // When appending past the last key, split at the end, so that ascending keys fill their nodes.
    bool appends = path.at[0] == full;
    for (std::size_t height = 1; height <= top; ++height) {
        appends = appends && path.at[height] + 1 == nodes[height]->count;
    }
    if (parent == nullptr) {
        Shared<TreeNode> above = make_node(*root->table, splits);
        open_entry(*above, 0, path.key.data()).child = root.release();
        parent = (root = std::move(above)).get();
    }
    const std::size_t kept = appends ? full : full / 2;
    const void* words = path.key.data();
    TreeCell target{.row = row.release()};
    for (std::size_t height = 0; height != splits; ++height) {
        TreeNode& left = *nodes[height];
        TreeNode& right = *fresh[height].release();
        move_entries(right, 0, left, kept, full - kept);
        left.count = static_cast<std::uint8_t>(kept);
        right.count = static_cast<std::uint8_t>(full - kept);
        const std::size_t at = path.at[height] + (height == 0 ? 0U : 1U);
        (at < kept ? open_entry(left, at, words) : open_entry(right, at - kept, words)) = target;
        words = right.entry(0);
        target.child = &right;
    }
    open_entry(*parent, splits <= top ? path.at[splits] + 1U : 1U, words) = target;
}

/// Removes an empty child, or merges the child with a neighbour if the result is at most 3/4 full.
/// Returns whether the parent lost an entry.
bool merge_child(TreeNode& parent, std::size_t at) {
    if (parent.target(at).child->count != 0) {
        at += at == 0 ? 1 : 0;
        if (at == parent.count ||
            parent.target(at - 1).child->count + parent.target(at).child->count + 0U >
                TreeNode::max_entries * 3 / 4) {
            return false;
        }
        TreeNode& left = own_child(parent, at - 1);
        const std::size_t seam = left.count;
        TreeNode& right = *parent.target(at).child;
        if (right.unique()) {
            move_entries(left, seam, right, 0, right.count);
            left.count = static_cast<std::uint8_t>(seam + std::exchange(right.count, 0));
        } else {
            share_entries(left, right);
        }
        if (left.height != 0) {
            std::copy_n(parent.entry(at), parent.width, left.entry(seam));
        }
    }
    const Shared<TreeNode> dropped{parent.target(at).child};
    close_entry(parent, at);
    return true;
}

void rebalance(Shared<TreeNode>& root, const TreePath& path, const PathNodes& nodes) {
    for (std::size_t height = 1;
         height <= root->height && nodes[height - 1]->count < TreeNode::max_entries / 4 &&
         merge_child(*nodes[height], path.at[height]);
         ++height) {
    }
    while (root->height != 0 && root->count == 1) {
        root->target(0).child->add_reference();
        root = Shared<TreeNode>{root->target(0).child};
    }
}

}  // namespace

void dispose(TreeRow* row) noexcept {
    destroy(*row->table->key, row->key());
    destroy(*row->table->element, row->value());
    row->~TreeRow();
    ::operator delete(row);
}

void dispose(TreeNode* node) noexcept {
    for (std::size_t at = 0; at != node->count; ++at) {
        if (node->height == 0) {
            const Shared<TreeRow> dropped{node->target(at).row};
        } else {
            const Shared<TreeNode> dropped{node->target(at).child};
        }
    }
    node->~TreeNode();
    ::operator delete(node);
}

TreeRow& Tree::write(const TreePath& path, RetiredRows& retired) {
    PathNodes nodes;
    TreeRow*& row = own_path(root_, path, nodes).target(path.at[0]).row;
    if (!row->unique()) [[unlikely]] {
        Shared<TreeRow> copy = make_row(*table_, row->key(), row->value());
        retired.emplace_back(row);
        row = copy.release();
    }
    row->hash.forget();
    return *row;
}

const TreeRow& Tree::insert(const TreePath& path, const void* key, const void* value) {
    Shared<TreeRow> row = make_row(*table_, key, value);
    const TreeRow& made = *row;
    link(path, std::move(row));
    return made;
}

void Tree::restore(const TreePath& path, const void* key) {
    auto* const row = static_cast<TreeRow*>(const_cast<void*>(key)) - 1;
    row->add_reference();
    link(path, Shared<TreeRow>{row});
}

void Tree::link(const TreePath& path, Shared<TreeRow> row) {
    if (!root_) {
        root_ = make_node(*table_, 0, 2);
    } else if (root_->count == root_->capacity && root_->capacity != TreeNode::max_entries) {
        root_ = copy_node(*root_, std::size_t{2} * root_->capacity);
    }
    PathNodes nodes;
    TreeNode& leaf = own_path(root_, path, nodes);
    if (leaf.count != leaf.capacity) {
        open_entry(leaf, path.at[0], path.key.data()).row = row.release();
    } else {
        split_for(root_, path, nodes, std::move(row));
    }
    ++size_;
}

const TreeRow& Tree::erase(const TreePath& path, RetiredRows& retired) {
    PathNodes nodes;
    TreeNode& leaf = own_path(root_, path, nodes);
    const TreeRow& row = *retired.emplace_back(leaf.target(path.at[0]).row);
    close_entry(leaf, path.at[0]);
    --size_;
    if (leaf.count < TreeNode::max_entries / 4) {
        rebalance(root_, path, nodes);
    }
    return row;
}

}  // namespace takt::detail
