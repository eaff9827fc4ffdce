#pragma once

#include <takt/detail/page.hpp>

#include <span>
#include <vector>

namespace takt::detail {

/// Rows of one type by index, in copy-on-write pages. A copy shares every page.
/// The first page grows with its highest slot, so that a small world is small and quick. Any other
/// is sparse while it has few rows, so that memory follows them, unless moving one could throw.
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

    /// Visits each index that has a row, in order. `visit` may erase the one that it is given.
    template <class Visit>
    void for_each_index(Visit visit) const {
        for (std::uint32_t number = 0; number < page_count(); ++number) {
            if (const Page* holder = page(number)) {
                Mask{holder->present}.for_each(
                    [&](std::uint32_t slot) { visit(number * page_slots + slot); });
            }
        }
    }

    /// A page that exists, made safe to change. Different threads may write different pages.
    [[gnu::always_inline]] Page& write_page(std::uint32_t number) {
        Block& block = blocks_[number];
        if (!block.page.unique()) [[unlikely]] {
            reallocate(block, block.page->shape());
        }
        block.hash.forget();
        return *block.page;
    }

    /// A row that is present, made safe to change.
    [[gnu::always_inline]] void* write(std::uint32_t index) {
        Page& holder = write_page(index / page_slots);
        return holder.rows() + holder.position(index % page_slots) * row_size_;
    }

    /// The same if it is present, and no copy shares its page. Else null.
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

    /// Asks the processor for a row, on the guess that its page is not sparse.
    [[gnu::always_inline]] void prefetch(std::uint32_t index) const {
        if (const Page* holder = page(index / page_slots)) {
            const std::byte* const row = holder->rows() + index % page_slots * row_size_;
            __builtin_prefetch(holder);
            __builtin_prefetch(row);
            __builtin_prefetch(row + row_size_ - 1);
        }
    }

    /// For a loop that does `find` itself. Good until the next insert or erase.
    [[nodiscard]] std::span<const Block> blocks() const { return blocks_; }

    /// Copies `row` to an index that is absent.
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

    /// True if that leaves its page worth a `shrink`.
    bool erase(std::uint32_t index) {
        return erase(index, [](void* /*unused*/) {});
    }

    /// The same, once `keep` has had the row, which it may move from.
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

    /// Gives back the memory that a page can spare, if it is still there.
    void shrink(std::uint32_t number);

    void clear();

    /// Trades a page for one with the same slots present.
    void swap_page(std::uint32_t number, Shared<Page>& other) {
        blocks_[number].page.swap(other);
        blocks_[number].hash.forget();
    }

    /// Rehashes only the pages that were written since the last call.
    [[nodiscard]] std::uint64_t hash() const;

private:
    static constexpr std::uint32_t min_sparse_rows = 4;

    // A quarter short of the next shape down, so that a row which comes and goes moves nothing.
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
    std::uint32_t page_count_ = 0;  ///< The size of `blocks_`, in one load.
    std::size_t size_ = 0;
};

}  // namespace takt::detail
