#include <takt/detail/column.hpp>

#include "types/canonical.hpp"
#include "types/digest.hpp"

namespace takt::detail {
namespace {

/// Of the canonical bytes of the rows that are present, one after another.
std::uint64_t hash_rows(const Page& page) {
    const TypeInfo& type = *page.type;
    if (page.present.first_gap() == page.count && is_canonical(type, page.rows(), page.count)) {
        return digest(page.rows(), page.count * type.size);
    }
    thread_local std::string bytes;
    bytes.clear();
    if (type.kind != Kind::record || !type.members.empty()) {
        page.present.for_each([&](std::uint32_t slot) { encode(type, page.row(slot), bytes); });
    }
    return digest(bytes);
}

}  // namespace

void Column::reallocate(Block& block, std::uint32_t capacity) {
    Shared<Page> fresh = Page::make(*type_, capacity);
    if (block.page) {
        fresh->copy_rows(*block.page);
    }
    block.page = std::move(fresh);
}

void Column::insert(std::uint32_t index, const void* row) {
    const std::uint32_t number = index / page_slots;
    const std::uint32_t slot = index % page_slots;
    if (number >= blocks_.size()) {
        blocks_.resize(number + 1);
    }
    Block& block = blocks_[number];
    if (!block.page || slot >= block.page->capacity) {
        reallocate(block, number == 0 ? std::bit_ceil(slot + 1) : page_slots);
    }
    copy_construct(*type_, write(index), row);
    block.page->present.set(slot);
    ++block.page->count;
    ++size_;
}

void Column::erase(std::uint32_t index) {
    Block& block = blocks_[index / page_slots];
    destroy(*type_, write(index));
    block.page->present.reset(index % page_slots);
    --size_;
    if (--block.page->count == 0 && index >= page_slots) {
        block.page = {};
        while (!blocks_.empty() && !blocks_.back().page) {
            blocks_.pop_back();
        }
    }
}

void Column::clear() {
    if (!blocks_.empty()) {
        blocks_.resize(1);
    }
    if (const Page* first = page(0)) {
        Mask{first->present}.for_each([&](std::uint32_t slot) { erase(slot); });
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
