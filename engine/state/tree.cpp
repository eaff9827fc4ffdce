#include <takt/detail/tree.hpp>

#include "types/canonical.hpp"
#include "types/digest.hpp"

#include <takt/table.hpp>

#include <algorithm>

namespace takt::detail {
namespace {

using Link = Shared<TreeNode>;

/// Which child holds the keys that are `order` from a node's.
std::size_t side_of(std::strong_ordering order) {
    return std::is_gt(order) ? 1 : 0;
}

std::strong_ordering order_at(const TreeNode& node, const void* key) {
    return compare(*node.table->key, key, node.key());
}

std::uint32_t height_of(const Link& link) {
    return link ? link->height : 0;
}

Link make_node(const TypeInfo& table, const void* key, const void* value) {
    const std::size_t size = sizeof(TreeNode) + TreeNode::value_offset(table) + table.element->size;
    auto* node = ::new (::operator new(size)) TreeNode{};
    node->table = &table;
    bool has_key = false;
    try {
        copy_construct(*table.key, node->key(), key);
        has_key = true;
        copy_construct(*table.element, node->value(), value);
    } catch (...) {
        if (has_key) {
            destroy(*table.key, node->key());
        }
        ::operator delete(node);
        throw;
    }
    return Link{node};
}

/// A node, made safe to change.
TreeNode& own(Link& link, RetiredNodes& retired) {
    if (!link.unique()) {
        const TreeNode& shared = *link;
        Link copy = make_node(*shared.table, shared.key(), shared.value());
        copy->height = shared.height;
        copy->children = shared.children;
        retired.push_back(std::move(link));
        link = std::move(copy);
    }
    link->subtree_hash.forget();
    return *link;
}

void update_height(TreeNode& node) {
    node.height = 1 + std::max(height_of(node.children[0]), height_of(node.children[1]));
}

/// Lifts the child on `side` into its parent's place.
void rotate(Link& link, std::size_t side, RetiredNodes& retired) {
    own(own(link, retired).children[side], retired);
    Link child = std::move(link->children[side]);
    link->children[side] = std::move(child->children[1 - side]);
    update_height(*link);
    child->children[1 - side] = std::move(link);
    update_height(*child);
    link = std::move(child);
}

void rebalance(Link& link, RetiredNodes& retired) {
    update_height(*link);
    for (const std::size_t side : {0U, 1U}) {
        Link& heavy = link->children[side];
        if (height_of(heavy) > height_of(link->children[1 - side]) + 1) {
            if (height_of(heavy->children[1 - side]) > height_of(heavy->children[side])) {
                rotate(heavy, 1 - side, retired);
            }
            rotate(link, side, retired);
            return;
        }
    }
}

void attach(Link& link, Link fresh, RetiredNodes& retired) {
    if (!link) {
        link = std::move(fresh);
        return;
    }
    const std::size_t side = side_of(order_at(*link, fresh->key()));
    attach(own(link, retired).children[side], std::move(fresh), retired);
    rebalance(link, retired);
}

Link detach_first(Link& link, RetiredNodes& retired) {
    TreeNode& node = own(link, retired);
    if (!node.children[0]) {
        Link rest = std::move(node.children[1]);
        return std::exchange(link, std::move(rest));
    }
    Link first = detach_first(node.children[0], retired);
    rebalance(link, retired);
    return first;
}

void remove(Link& link, const void* key, RetiredNodes& retired) {
    const std::strong_ordering order = order_at(*link, key);
    TreeNode& node = own(link, retired);
    if (std::is_neq(order)) {
        remove(node.children[side_of(order)], key, retired);
    } else if (!node.children[1]) {
        retired.push_back(std::move(link));
        link = std::move(node.children[0]);
        return;
    } else {
        Link successor = detach_first(node.children[1], retired);
        successor->children = std::move(node.children);
        retired.push_back(std::move(link));
        link = std::move(successor);
    }
    rebalance(link, retired);
}

std::uint64_t hash_subtree(const TreeNode* node) {
    if (node == nullptr) {
        return 0;
    }
    return node->subtree_hash.get([&] {
        const std::uint64_t row = node->row_hash.get([&] {
            return digest_words({hash_value(*node->table->key, node->key()),
                                 hash_value(*node->table->element, node->value())});
        });
        return row + hash_subtree(node->children[0].get()) + hash_subtree(node->children[1].get());
    });
}

}  // namespace

void dispose(TreeNode* node) noexcept {
    destroy(*node->table->key, node->key());
    destroy(*node->table->element, node->value());
    node->~TreeNode();
    ::operator delete(node);
}

bool key_before(const TypeInfo& key, const void* a, const void* b) {
    return std::is_lt(compare(key, a, b));
}

const void* Tree::find(const void* key) const {
    for (const TreeNode* node = root_.get(); node != nullptr;) {
        const std::strong_ordering order = order_at(*node, key);
        if (std::is_eq(order)) {
            return node->value();
        }
        node = node->children[side_of(order)].get();
    }
    return nullptr;
}

void* Tree::write(const void* key, RetiredNodes& retired) {
    for (Link* link = &root_;;) {
        TreeNode& node = own(*link, retired);
        const std::strong_ordering order = order_at(node, key);
        if (std::is_eq(order)) {
            node.row_hash.forget();
            return node.value();
        }
        link = &node.children[side_of(order)];
    }
}

void Tree::insert(const void* key, const void* value, RetiredNodes& retired) {
    attach(root_, make_node(*table_, key, value), retired);
    ++size_;
}

void Tree::erase(const void* key, RetiredNodes& retired) {
    remove(root_, key, retired);
    --size_;
}

std::uint64_t Tree::hash() const {
    return hash_subtree(root_.get());
}

void TreeCursor::seek(const void* key, bool after) {
    std::size_t found = 0;
    depth_ = 0;
    for (const TreeNode* node = root_; node != nullptr;) {
        path_[depth_++] = node;
        const std::strong_ordering order = order_at(*node, key);
        const bool qualifies = after ? std::is_lt(order) : std::is_lteq(order);
        found = qualifies ? depth_ : found;
        node = node->children[qualifies ? 0 : 1].get();
    }
    depth_ = found;
}

void TreeCursor::step(bool forward) {
    const std::size_t ahead = forward ? 1 : 0;
    const TreeNode* below = depth_ == 0 ? root_ : node()->children[ahead].get();
    if (below != nullptr) {
        for (; below != nullptr; below = below->children[1 - ahead].get()) {
            path_[depth_++] = below;
        }
        return;
    }
    while (depth_ != 0) {
        const TreeNode* left_behind = path_[--depth_];
        if (depth_ != 0 && node()->children[ahead].get() != left_behind) {
            return;
        }
    }
}

}  // namespace takt::detail
