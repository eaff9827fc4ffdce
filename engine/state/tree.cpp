#include <takt/detail/tree.hpp>

#include "types/canonical.hpp"
#include "types/digest.hpp"

#include <takt/table.hpp>

#include <algorithm>

namespace takt::detail {
namespace {

using Link = Shared<TreeNode>;

const TreeNode* search(const TreeNode* root, const void* key, TreeRoute& route) {
    if (root != nullptr && root->table->search != nullptr) {
        return root->table->search(root, key, route);
    }
    return search_tree(root, route, [&](const void* at) {
        const std::strong_ordering order = compare(*root->table->key, key, at);
        return int{std::is_gt(order)} - int{std::is_lt(order)};
    });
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

[[gnu::noinline]] void unshare(Link& link, RetiredNodes& retired) {
    const TreeNode& shared = *link;
    Link copy = make_node(*shared.table, shared.key(), shared.value());
    copy->height = shared.height;
    copy->children = shared.children;
    retired.push_back(std::move(link));
    link = std::move(copy);
}

/// A node, made safe to change.
inline TreeNode& own(Link& link, RetiredNodes& retired) {
    if (!link.unique()) [[unlikely]] {
        unshare(link, retired);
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

/// The links from the root down to a change, each of whose nodes is safe to change.
class Path {
public:
    /// Goes from `link` to one of its children.
    Link& descend(Link& link, std::size_t side, RetiredNodes& retired) {
        links_[size_++] = &link;
        return own(link, retired).children[side];
    }

    /// Gives the link at the end of `route`.
    Link& follow(Link& root, TreeRoute route, RetiredNodes& retired) {
        Link* link = &root;
        for (std::uint32_t depth = 0; depth != route.length; ++depth) {
            link = &descend(*link, route.turn(depth), retired);
        }
        return *link;
    }

    /// Goes back up for as long as heights change.
    void restore_balance(RetiredNodes& retired) {
        while (size_ != 0) {
            Link& link = *links_[--size_];
            const std::uint32_t height = link->height;
            rebalance(link, retired);
            if (link->height == height) {
                return;
            }
        }
    }

    /// Unlinks the node at `link`, which has two children, and puts the next in order in its place.
    void replace_by_successor(Link& link, RetiredNodes& retired) {
        const std::size_t depth = size_;
        Link* first = &descend(link, 1, retired);
        while ((*first)->children[0]) {
            first = &descend(*first, 0, retired);
        }
        Link rest = std::move(own(*first, retired).children[1]);
        Link successor = std::exchange(*first, std::move(rest));
        successor->children = std::move(link->children);
        successor->height = link->height;
        links_[depth + 1] = &successor->children[1];
        retired.push_back(std::exchange(link, std::move(successor)));
    }

private:
    std::array<Link*, max_tree_height> links_;
    std::size_t size_ = 0;
};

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

const void* Tree::find(const void* key, TreeRoute& route) const {
    const TreeNode* node = search(root_.get(), key, route);
    return node == nullptr ? nullptr : node->value();
}

void* Tree::write(TreeRoute route, RetiredNodes& retired) {
    Path path;
    TreeNode& node = own(path.follow(root_, route, retired), retired);
    node.row_hash.forget();
    return node.value();
}

void Tree::insert(TreeRoute route, const void* key, const void* value, RetiredNodes& retired) {
    Path path;
    Link fresh = make_node(*table_, key, value);
    path.follow(root_, route, retired) = std::move(fresh);
    path.restore_balance(retired);
    ++size_;
}

void Tree::erase(TreeRoute route, RetiredNodes& retired) {
    Path path;
    Link& link = path.follow(root_, route, retired);
    TreeNode& node = own(link, retired);
    if (node.children[0] && node.children[1]) {
        path.replace_by_successor(link, retired);
    } else {
        retired.push_back(std::move(link));
        link = std::move(node.children[node.children[0] ? 0 : 1]);
    }
    path.restore_balance(retired);
    --size_;
}

std::uint64_t Tree::hash() const {
    return hash_subtree(root_.get());
}

void TreeCursor::seek(const void* key, bool after) {
    TreeRoute route;
    const TreeNode* exact = search(root_, key, route);
    const TreeNode* node = root_;
    for (depth_ = 0; depth_ != route.length; ++depth_) {
        path_[depth_] = node;
        node = node->children[route.turn(static_cast<std::uint32_t>(depth_))].get();
    }
    if (exact == nullptr) {
        // The next key is where the search last turned left.
        const std::uint64_t lefts = ~route.turns & ((std::uint64_t{1} << route.length) - 1);
        depth_ = static_cast<std::size_t>(64 - std::countl_zero(lefts));
        return;
    }
    path_[depth_++] = exact;
    if (after) {
        step(true);
    }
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
