#pragma once

#include <takt/detail/page.hpp>

#include <span>
#include <vector>

namespace takt::detail {

/// Stores rows of one type by index, in copy-on-write pages. A copy shares every page.
/// To keep a small world small, the first page grows with its highest slot. Other pages are sparse
/// while they have few rows, which saves memory, unless moving a row could throw.
/// Invariant: only the first page is kept while empty.
class Column {
public:
    struct Block {
        Shared<Page> page;
        CachedHash hash;
    };

    explicit Column(const TypeInfo& type) : type_{&type}, row_size_{type.size} {}

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] const TypeInfo& type() const { return *type_; }
    [[nodiscard]] std::uint32_t page_count() const { return page_count_; }

    [[nodiscard]] const Page* page(std::uint32_t number) const {
        return number < page_count_ ? blocks_[number].page.get() : nullptr;
    }

    [[nodiscard, gnu::always_inline]] const void* find(std::uint32_t index) const {
        const Page* holder = page(index / page_slots);
        return holder == nullptr ? nullptr : holder->find(index % page_slots, row_size_);
    }

    /// Visits each index that has a row, in order. `visit` may erase the row at its index.
    template <class Visit>
    void for_each_index(Visit visit) const {
        for (std::uint32_t number = 0; number < page_count(); ++number) {
            if (const Page* holder = page(number)) {
                Mask{holder->present}.for_each(
                    [&](std::uint32_t slot) { visit(number * page_slots + slot); });
            }
        }
    }

    /// Returns an existing page, copying it first if shared. Threads may write different pages.
    [[gnu::always_inline]] Page& write_page(std::uint32_t number) {
        Block& block = blocks_[number];
        if (!block.page.unique()) [[unlikely]] {
            reallocate(block, block.page->shape());
        }
        block.hash.forget();
        return *block.page;
    }

    /// Returns an existing row for writing, copying its page first if shared.
    [[gnu::always_inline]] void* write(std::uint32_t index) {
        Page& holder = write_page(index / page_slots);
        return holder.rows() + holder.position(index % page_slots) * row_size_;
    }

    /// Like `write`, but returns null if the row is absent or its page is shared.
    [[gnu::always_inline]] void* write_unshared(std::uint32_t index) {
        if (index / page_slots >= page_count_) [[unlikely]] {
            return nullptr;
        }
        Block& block = blocks_[index / page_slots];
        Page* const holder = block.page.get();
        if (holder == nullptr || !holder->unique()) [[unlikely]] {
            return nullptr;
        }
        block.hash.forget();
        return const_cast<void*>(holder->find(index % page_slots, row_size_));
    }

    /// Prefetches a row. The address is a guess, which is wrong if the page is sparse.
    [[gnu::always_inline]] void prefetch(std::uint32_t index) const {
        if (const Page* holder = page(index / page_slots)) {
            const std::byte* const row = holder->rows() + index % page_slots * row_size_;
            __builtin_prefetch(holder);
            __builtin_prefetch(row);
            __builtin_prefetch(row + row_size_ - 1);
        }
    }

    /// Returns the pages, for loops that inline `find`. Valid until the next insert or erase.
    [[nodiscard]] std::span<const Block> blocks() const { return blocks_; }

    /// Copies `row` to `index`, which must have no row yet.
    [[gnu::always_inline]] void insert(std::uint32_t index, const void* row) {
        const std::uint32_t number = index / page_slots;
        Page* holder = number < page_count_ ? blocks_[number].page.get() : nullptr;
        if (holder == nullptr || !holder->has_room_for(index % page_slots) || !holder->unique())
            [[unlikely]] {
            holder = &make_room_for(index);
        }
        blocks_[number].hash.forget();
        holder->insert(index % page_slots, row);
        ++size_;
    }

    /// Erases a row. Returns true if its page is now empty enough to `shrink`.
    bool erase(std::uint32_t index) {
        return erase(index, [](void* /*unused*/) {});
    }

    /// Like `erase`, but first calls `keep(row)`, which may move from the row.
    template <class Keep>
    [[gnu::always_inline]] bool erase(std::uint32_t index, const Keep& keep) {
        Page& holder = write_page(index / page_slots);
        keep(holder.rows() + holder.position(index % page_slots) * row_size_);
        holder.erase(index % page_slots);
        --size_;
        if (index < page_slots || !is_roomy(holder)) {
            return false;
        }
        if (holder.count == 0) {
            drop_page(index / page_slots);
            return false;
        }
        return true;
    }

    /// Reallocates a page to fit its rows, if the page still exists and has room to spare.
    void shrink(std::uint32_t number);

    void clear();

    /// Swaps a page with `other`, which must have the same slots present.
    void swap_page(std::uint32_t number, Shared<Page>& other) {
        blocks_[number].page.swap(other);
        blocks_[number].hash.forget();
    }

    /// Rehashes only the pages that were written since the last call.
    [[nodiscard]] std::uint64_t hash() const;

private:
    static constexpr std::uint32_t min_sparse_rows = 4;

    // The threshold is 3/4 of the next smaller shape, so adding and removing a row cannot thrash.
    static bool is_roomy(const Page& page) {
        return page.count <= (page.sparse ? page.capacity / 2U : Page::max_sparse_rows) * 3 / 4;
    }

    Page& make_room_for(std::uint32_t index);
    void set_page_count(std::uint32_t count);
    void drop_page(std::uint32_t number);
    void reallocate(Block& block, Page::Shape shape);

    const TypeInfo* type_;
    std::size_t row_size_;
    std::vector<Block> blocks_;
    std::uint32_t page_count_ = 0;  ///< Caches `blocks_.size()`.
    std::size_t size_ = 0;
};

}  // namespace takt::detail
