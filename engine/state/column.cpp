#include <takt/detail/column.hpp>

#include "base/types/canonical.hpp"
#include "base/types/digest.hpp"
#include "base/types/scratch.hpp"

#include <algorithm>

namespace takt::detail {
namespace {

/// Returns the hash of the concatenated canonical bytes of the page's rows.
std::uint64_t hash_rows(const Page& page) {
    const TypeInfo& type = *page.type;
    const bool side_by_side = page.sparse || page.present.first_gap() == page.count;
    if (side_by_side && is_canonical(type, page.rows(), page.count)) {
        return digest(page.rows(), page.count * type.size);
    }
    return with_scratch<std::string>([&](std::string& bytes) {
        bytes.clear();
        if (type.kind != Kind::record || !type.members.empty()) {
            page.present.for_each([&](std::uint32_t slot) { encode(type, page.row(slot), bytes); });
        }
        return digest(bytes);
    });
}

}  // namespace

void Column::reallocate(Block& block, Page::Shape shape) {
    Shared<Page> fresh = Page::make(*type_, shape);
    if (block.page) {
        fresh->copy_rows(*block.page);
    }
    block.page = std::move(fresh);
}

Page& Column::make_room_for(std::uint32_t index) {
    const std::uint32_t number = index / page_slots;
    if (number >= blocks_.size()) {
        set_page_count(number + 1);
    }
    Block& block = blocks_[number];
    const std::uint32_t rows = block.page ? 2U * block.page->capacity : min_sparse_rows;
    if (block.page && block.page->has_room_for(index % page_slots)) {
        return write_page(number);
    }
    if (number == 0) {
        reallocate(block, {std::bit_ceil(index + 1)});
    } else {
        const bool sparse = rows <= Page::max_sparse_rows && !type_->move_may_throw;
        reallocate(block, sparse ? Page::Shape{rows, true} : Page::Shape{});
    }
    return *block.page;
}

void Column::set_page_count(std::uint32_t count) {
    blocks_.resize(count);
    page_count_ = count;
}

void Column::drop_page(std::uint32_t number) {
    blocks_[number].page = {};
    while (!blocks_.empty() && !blocks_.back().page) {
        set_page_count(page_count_ - 1);
    }
}

void Column::shrink(std::uint32_t number) {
    const Page* holder = page(number);
    if (holder != nullptr && is_roomy(*holder) && holder->capacity != min_sparse_rows &&
        !type_->move_may_throw) {
        const std::uint32_t rows = std::bit_ceil(holder->count + holder->count / 3U);
        reallocate(blocks_[number], {std::max(rows, min_sparse_rows), true});
    }
}

void Column::clear() {
    if (!blocks_.empty()) {
        set_page_count(1);
    }
    if (const Page* first = page(0); first != nullptr && first->count != 0) {
        write_page(0).clear();
    }
    size_ = 0;
}

std::uint64_t Column::hash() const {
    std::uint64_t sum = 0;
    for (std::size_t number = 0; number != blocks_.size(); ++number) {
        const Block& block = blocks_[number];
        if (!block.page) {
            continue;
        }
        sum += block.hash.get([&]() -> std::uint64_t {
            const Page& page = *block.page;
            if (page.count == 0) {
                return 0;
            }
            return digest_words({number, digest(&page.present, sizeof(Mask)), hash_rows(page)});
        });
    }
    return sum;
}

}  // namespace takt::detail
