// Reading a tree: finding a key, stepping through the rows, and the hash.

#include <takt/detail/tree.hpp>

#include "base/types/canonical.hpp"
#include "base/types/digest.hpp"
#include "base/types/key_words.hpp"

#include <takt/table.hpp>

namespace takt::detail {
namespace {

using TreeEntry = const TreeNode::Cell*;

/// A search key that its `Width` words represent completely.
template <std::size_t Width>
class WholeKey {
public:
    explicit WholeKey(const KeyWords& words) { std::copy_n(words.begin(), Width, words_.begin()); }

    static constexpr bool is_short = Width <= 2;
    static constexpr std::size_t width() { return Width; }

    // The high words of a long key tend to be equal throughout a node. Comparisons of the low words
    // are unpredictable, so they are made without a branch.
    [[nodiscard]] bool is_below(const TreeNode& /*unused*/, TreeEntry entry) const {
        if constexpr (Width == 1) {
            return words_[0] < entry[0].word;
        } else {
            for (std::size_t i = Width - 1; i != 1; --i) {
                if (words_[i] != entry[i].word) {
                    return words_[i] < entry[i].word;
                }
            }
            return load<UInt128>(words_.data()) < load<UInt128>(entry);
        }
    }

    [[nodiscard]] bool is_at(const TreeNode& /*unused*/, TreeEntry entry) const {
        std::uint64_t difference = 0;
        for (std::size_t i = 0; i != Width; ++i) {
            difference |= words_[i] ^ entry[i].word;
        }
        return difference == 0;
    }

private:
    std::array<std::uint64_t, Width> words_{};
};

/// A search key that is longer than its words. If the words tie, the full keys are compared.
struct LongKey {
    static constexpr bool is_short = false;

    const KeyWords& words;
    const void* whole;
    const TypeInfo& table;

    [[nodiscard]] std::size_t width() const { return table.key_layout.width; }

    [[nodiscard]] std::strong_ordering order(const TreeNode& node, TreeEntry entry) const {
        for (std::size_t i = width(); i-- != 0;) {
            if (words[i] != entry[i].word) {
                return words[i] <=> entry[i].word;
            }
        }
        TreeNode::Cell first = entry[width()];
        for (std::size_t height = node.height; height != 0; --height) {
            first = std::as_const(*first.child).target(0);
        }
        return compare(*table.key, whole, first.row->key());
    }

    [[nodiscard]] bool is_below(const TreeNode& node, TreeEntry entry) const {
        return std::is_lt(order(node, entry));
    }
    [[nodiscard]] bool is_at(const TreeNode& leaf, TreeEntry entry) const {
        return std::is_eq(order(leaf, entry));
    }
};

/// Returns the position of the last entry that is not above the key, or else 0.
template <class Key>
[[gnu::always_inline]] inline std::size_t search_node(const Key& key, const TreeNode& node) {
    const auto reaches = [&](std::size_t at) __attribute__((always_inline))->std::size_t {
        return key.is_below(node, node.entry(0) + at * (key.width() + 1)) ? 0 : 1;
    };
    std::size_t at = 0;
    if constexpr (Key::is_short) {
        // Comparison latency limits the search, so short keys make three comparisons at once.
        static_assert(TreeNode::max_entries == 32);
        const std::size_t last = node.count - 1U;
        const auto past = [&](std::size_t distance) __attribute__((always_inline)) {
            return reaches(std::min(at + distance, last));
        };
        at = 8 * (past(8) + past(16) + past(24));
        at += 2 * (past(2) + past(4) + past(6));
        return std::min(at + past(1), last);
    } else {
        for (std::size_t left = node.count; left > 1; left -= left / 2) {
            at += left / 2 & (0 - reaches(at + left / 2));
        }
        return at;
    }
}

template <class Key>
const TreeRow* search_for(const Key key, const TreeNode* node, TreePath& path) {
    for (;;) {
        const std::size_t at = search_node(key, *node);
        const TreeEntry entry = node->entry(0) + at * (key.width() + 1);
        if (node->height == 0) {
            const bool found = key.is_at(*node, entry);
            path.at[0] =
                static_cast<std::uint8_t>(at + (found || key.is_below(*node, entry) ? 0 : 1));
            return found ? entry[key.width()].row : nullptr;
        }
        path.at[node->height] = static_cast<std::uint8_t>(at);
        node = entry[key.width()].child;
    }
}

const TreeRow* search_tree(const TypeInfo& table, const TreeNode* root, const void* key,
                           TreePath& path) {
    const bool is_whole = words_of(table.key_layout, key, path.key);
    if (root == nullptr || root->count == 0) {
        path.at[0] = 0;
        return nullptr;
    }
    static_assert(max_key_words == 6);
    switch (is_whole ? root->width : 0) {
        case 1:
            return search_for(WholeKey<1>{path.key}, root, path);
        case 2:
            return search_for(WholeKey<2>{path.key}, root, path);
        case 3:
            return search_for(WholeKey<3>{path.key}, root, path);
        case 4:
            return search_for(WholeKey<4>{path.key}, root, path);
        case 5:
            return search_for(WholeKey<5>{path.key}, root, path);
        case 6:
            return search_for(WholeKey<6>{path.key}, root, path);
        default:
            return search_for(LongKey{path.key, key, table}, root, path);
    }
}

std::uint64_t hash_row(const TreeRow& row) {
    return row.hash.get([&] {
        return digest_words(
            {hash_value(*row.table->key, row.key()), hash_value(*row.table->element, row.value())});
    });
}

std::uint64_t hash_subtree(const TreeNode& node) {
    return node.hash.get([&] {
        std::uint64_t sum = 0;
        for (std::size_t at = 0; at != node.count; ++at) {
            const TreeNode::Cell target = node.target(at);
            sum += node.height == 0 ? hash_row(*target.row) : hash_subtree(*target.child);
        }
        return sum;
    });
}

}  // namespace

bool key_before(const TypeInfo& key, const void* a, const void* b) {
    return std::is_lt(compare(key, a, b));
}

const TreeRow* Tree::locate(const void* key, TreePath& path) const {
    return search_tree(*table_, root_.get(), key, path);
}

const void* Tree::find(const void* key) const {
    TreePath path;
    const TreeRow* row = size_ == 0 ? nullptr : locate(key, path);
    return row == nullptr ? nullptr : row->value();
}

std::uint64_t Tree::hash() const {
    return root_ ? hash_subtree(*root_) : 0;
}

void TreeCursor::seek(const void* key, bool after) {
    if (root_ == nullptr || root_->count == 0) {
        return;
    }
    TreePath path;
    const bool found = search_tree(*root_->table, root_, key, path) != nullptr;
    for (leaf_ = root_; leaf_->height != 0; leaf_ = leaf_->target(path.at[leaf_->height]).child) {
        at_[leaf_->height] = path.at[leaf_->height];
    }
    const bool is_past_leaf = path.at[0] == leaf_->count;
    at_[0] = static_cast<std::uint8_t>(path.at[0] - (is_past_leaf ? 1 : 0));
    row_ = leaf_->target(at_[0]).row;
    if (is_past_leaf || (found && after)) {
        step(true);
    }
}

void TreeCursor::step(bool forward) {
    if (row_ == nullptr) {
        if (root_ != nullptr && root_->count != 0) {
            descend(root_, forward);
        }
        return;
    }
    const auto has_more = [&](const TreeNode& node) {
        return at_[node.height] != (forward ? node.count - 1 : 0);
    };
    const TreeNode* turn = has_more(*leaf_) ? leaf_ : nullptr;
    if (turn == nullptr) {
        for (const TreeNode* node = root_; node != leaf_;
             node = node->target(at_[node->height]).child) {
            turn = has_more(*node) ? node : turn;
        }
    }
    if (turn == nullptr) {
        row_ = nullptr;
        return;
    }
    std::uint8_t& at = at_[turn->height];
    const TreeNode::Cell next = turn->target(forward ? ++at : --at);
    if (turn == leaf_) {
        row_ = next.row;
    } else {
        descend(next.child, forward);
    }
}

/// Goes to the first or last row under `node`.
void TreeCursor::descend(const TreeNode* node, bool to_first) {
    for (;; node = node->target(at_[node->height]).child) {
        at_[node->height] = static_cast<std::uint8_t>(to_first ? 0 : node->count - 1);
        if (node->height == 0) {
            break;
        }
    }
    leaf_ = node;
    row_ = node->target(at_[0]).row;
}

}  // namespace takt::detail
