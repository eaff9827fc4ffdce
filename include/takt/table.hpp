#pragma once

#include <takt/detail/store.hpp>
#include <takt/error.hpp>

#include <iterator>

namespace takt {

/// One row of a table, as the target of an update. Made by `Table::row`.
template <class Table>
struct TableRow {
    typename Table::Key key;
};

/// The base class of a table: an ordered map in the world, whose rows are written individually.
/// Keys are compared field by field in described order, and strings byte by byte.
///
///     struct Stock : takt::Table<Stock, std::string, std::int64_t> {};
///     TAKT_DESCRIBE(Stock)
///
///     set.insert(Stock::row("iron"), 40);
///     for (const auto& [good, amount] : world.table<Stock>().range("a", "m")) { ... }
template <class Self, class KeyType, class MappedType>
struct Table {
    using TaktTable = Self;  ///< Tells the engine that this is a table.
    using Key = KeyType;
    using Mapped = MappedType;

    /// Returns the place of the row at `key`, whether or not the row exists.
    static TableRow<Self> row(Key key) { return {std::move(key)}; }
};

namespace detail {

/// How a `TableView` exposes a key or a value: as a `T`, or as a `ValueView`.
template <class T>
struct TablePart {
    using Reference = const T&;
    using Found = const T*;

    static Reference show(const TypeInfo& /*unused*/, const void* part) {
        return *static_cast<const T*>(part);
    }
    static Found found(const TypeInfo& /*unused*/, const void* part) {
        return static_cast<const T*>(part);
    }
    static const void* data(const TypeInfo& /*unused*/, Reference part) { return &part; }
};

template <>
struct TablePart<ValueView> {
    using Reference = ValueView;
    using Found = ValueView;

    static ValueView show(const TypeInfo& type, const void* part) { return view_of(type, part); }
    static ValueView found(const TypeInfo& type, const void* part) { return view_of(type, part); }
    static const void* data(const TypeInfo& type, ValueView part) { return data_as(part, type); }
};

/// Returns whether key `a` comes before key `b`.
bool key_before(const TypeInfo& key, const void* a, const void* b);

}  // namespace detail

/// Returns whether key `a` comes before key `b`, of the same type, in a table's order.
inline bool comes_before(ValueView a, ValueView b) {
    const detail::TypeInfo& key = detail::info_of(a);
    return detail::key_before(key, a.data(), detail::data_as(b, key));
}

/// The rows of a table in key order, as they were when the view was taken: later writes do not
/// change the view. Iterators and pointers stay valid as long as the view exists or the table has
/// not been written.
///
///     const auto asks = world.table<Asks>();
///     if (!asks.empty()) { const auto& [key, order] = asks.front(); }
template <class Key, class Mapped>
class TableView {
    using KeyPart = detail::TablePart<Key>;
    using MappedPart = detail::TablePart<Mapped>;
    using KeyReference = typename KeyPart::Reference;

public:
    /// The value type of `Iterator`.
    struct Row {
        KeyReference key;
        typename MappedPart::Reference value;
    };

    class Iterator {
    public:
        using iterator_category = std::bidirectional_iterator_tag;
        using value_type = Row;
        using reference = Row;
        using pointer = void;
        using difference_type = std::ptrdiff_t;

        Iterator() = default;

        Row operator*() const {
            const detail::TreeRow* row = cursor_.row();
            if (row == nullptr) {
                throw Error{"there is no row at the end of a table: test for empty() or end()"};
            }
            return {KeyPart::show(*row->table->key, row->key()),
                    MappedPart::show(*row->table->element, row->value())};
        }
        Iterator& operator++() {
            cursor_.step(true);
            return *this;
        }
        Iterator& operator--() {
            cursor_.step(false);
            return *this;
        }
        Iterator operator++(int) { return std::exchange(*this, ++Iterator{*this}); }
        Iterator operator--(int) { return std::exchange(*this, --Iterator{*this}); }

        friend bool operator==(const Iterator& a, const Iterator& b) {
            return a.cursor_.row() == b.cursor_.row();
        }

    private:
        friend TableView;
        explicit Iterator(const detail::TreeNode* root) : cursor_{root} {}

        detail::TreeCursor cursor_;
    };

    /// A range of consecutive rows. It keeps them alive, so it may come from a temporary view.
    class Range {
    public:
        [[nodiscard]] Iterator begin() const { return begin_; }
        [[nodiscard]] Iterator end() const { return end_; }

    private:
        friend TableView;
        detail::Shared<detail::Store> store_;
        Iterator begin_;
        Iterator end_;
    };

    /// Returns the number of rows.
    [[nodiscard]] std::size_t size() const { return store_ ? store_->tree.size() : 0; }
    [[nodiscard]] bool empty() const { return size() == 0; }

    /// Iteration works as in `std::map`. `front` and `back` throw `Error` if the table is empty.
    [[nodiscard]] Iterator begin() const { return ++end(); }
    [[nodiscard]] Iterator end() const { return Iterator{store_ ? store_->tree.root() : nullptr}; }
    [[nodiscard]] auto rbegin() const { return std::reverse_iterator{end()}; }
    [[nodiscard]] auto rend() const { return std::reverse_iterator{begin()}; }
    [[nodiscard]] Row front() const { return *begin(); }
    [[nodiscard]] Row back() const { return *--end(); }

    /// Returns the value at `key`, or null.
    [[nodiscard]] typename MappedPart::Found try_get(KeyReference key) const {
        if (!store_) {
            return {};
        }
        return MappedPart::found(*detail::info_of(store_->type).element,
                                 store_->tree.find(data_of(key)));
    }

    /// Returns an iterator to the first row whose key is not less than `key`.
    [[nodiscard]] Iterator lower_bound(KeyReference key) const { return seek(key, false); }

    /// Returns an iterator to the first row whose key is greater than `key`.
    [[nodiscard]] Iterator upper_bound(KeyReference key) const { return seek(key, true); }

    /// Returns the rows from `low` up to, but not including, `high`.
    [[nodiscard]] Range range(KeyReference low, KeyReference high) const {
        Range rows;
        if (store_ &&
            detail::key_before(*detail::info_of(store_->type).key, data_of(low), data_of(high))) {
            rows.store_ = store_;
            rows.begin_ = lower_bound(low);
            rows.end_ = lower_bound(high);
        }
        return rows;
    }

private:
    friend class Reader;

    explicit TableView(detail::Shared<detail::Store> store) : store_{std::move(store)} {}

    [[nodiscard]] const void* data_of(KeyReference key) const {
        return KeyPart::data(*detail::info_of(store_->type).key, key);
    }

    [[nodiscard]] Iterator seek(KeyReference key, bool after) const {
        Iterator position = end();
        if (store_) {
            position.cursor_.seek(data_of(key), after);
        }
        return position;
    }

    detail::Shared<detail::Store> store_;
};

}  // namespace takt
