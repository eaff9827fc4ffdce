#pragma once

#include <takt/detail/page.hpp>

#include <span>
#include <vector>

namespace takt::detail {

/// Rows of one type by index, in copy-on-write pages. A copy shares every page.
/// Invariant: only the first page is ever smaller than `page_slots`, or kept while empty.
class Column {
public:
    struct Block {
        Shared<Page> page;
        CachedHash hash;
    };

    explicit Column(const TypeInfo& type) : type_{&type}, row_size_{type.size} {}

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::uint32_t page_count() const {
        return static_cast<std::uint32_t>(blocks_.size());
    }

    [[nodiscard]] const Page* page(std::uint32_t number) const {
        return number < blocks_.size() ? blocks_[number].page.get() : nullptr;
    }

    [[nodiscard, gnu::always_inline]] const void* find(std::uint32_t index) const {
        const Page* holder = page(index / page_slots);
        const std::uint32_t slot = index % page_slots;
        return holder != nullptr && holder->has(slot) ? holder->rows() + slot * row_size_ : nullptr;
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
    Page& write_page(std::uint32_t number) {
        Block& block = blocks_[number];
        if (!block.page.unique()) [[unlikely]] {
            reallocate(block, block.page->capacity);
        }
        block.hash.forget();
        return *block.page;
    }

    /// A row that is present, made safe to change.
    void* write(std::uint32_t index) {
        return write_page(index / page_slots).rows() + index % page_slots * row_size_;
    }

    /// For a loop that does `find` and `write` itself. Good until the next insert or erase.
    [[nodiscard]] std::span<Block> blocks() { return blocks_; }
    [[nodiscard]] std::span<const Block> blocks() const { return blocks_; }

    /// Copies `row` to an index that is absent.
    void insert(std::uint32_t index, const void* row);
    void erase(std::uint32_t index);
    void clear();

    /// Trades a page for one with the same slots present.
    void swap_page(std::uint32_t number, Shared<Page>& other) {
        blocks_[number].page.swap(other);
        blocks_[number].hash.forget();
    }

    /// Rehashes only the pages that were written since the last call.
    [[nodiscard]] std::uint64_t hash() const;

private:
    void reallocate(Block& block, std::uint32_t capacity);

    const TypeInfo* type_;
    std::size_t row_size_;
    std::vector<Block> blocks_;
    std::size_t size_ = 0;
};

}  // namespace takt::detail
