#include <takt/detail/page.hpp>

#include <new>

namespace takt::detail {
namespace {

static_assert(__STDCPP_DEFAULT_NEW_ALIGNMENT__ >= max_alignment);

/// Returns the amount that a row at `slot` adds to `Page::earlier`.
constexpr std::uint64_t in_later_words(std::uint32_t slot) {
    return 0x0101010101010100U << (slot / 64 * 8);
}

/// Moves `count` rows up or down by one position. The position that they move into must be empty.
void shift_rows(const TypeInfo& type, std::byte* to, std::byte* from, std::size_t count) noexcept {
    if (type.trivial) {
        std::memmove(to, from, count * type.size);
        return;
    }
    for (std::size_t i = 0; i != count; ++i) {
        const std::size_t offset = (to < from ? i : count - 1 - i) * type.size;
        type.lifetime.move(type, to + offset, from + offset);
        destroy(type, from + offset);
    }
}

}  // namespace

Shared<Page> Page::make(const TypeInfo& type, Shape shape) {
    // A full-size page's rows start on a cache line, so that no SIMD load straddles two lines.
    constexpr std::size_t line = 64;
    const std::size_t slack = shape.capacity == page_slots ? line - max_alignment : 0;
    auto* const memory =
        static_cast<std::byte*>(::operator new(slack + sizeof(Page) + shape.capacity * type.size));
    const std::uintptr_t rows = reinterpret_cast<std::uintptr_t>(memory) + sizeof(Page);
    const std::size_t padding = slack == 0 ? 0 : align_up(rows, line) - rows;
    Shared<Page> page{::new (memory + padding) Page{}};
    page->padding = static_cast<std::uint8_t>(padding);
    page->capacity = static_cast<std::uint16_t>(shape.capacity);
    page->sparse = shape.sparse;
    page->type = &type;
    return page;
}

void Page::insert_between(std::uint32_t slot, const void* value) {
    const std::size_t at = rows_below(slot);
    std::byte* const place = rows() + at * type->size;
    shift_rows(*type, place + type->size, place, count - at);
    try {
        copy_construct(*type, place, value);
    } catch (...) {
        shift_rows(*type, place, place + type->size, count - at);
        throw;
    }
    earlier += in_later_words(slot);
}

void Page::erase_between(std::uint32_t slot) {
    const std::size_t at = rows_below(slot);
    std::byte* const place = rows() + at * type->size;
    destroy(*type, place);
    shift_rows(*type, place, place + type->size, count - at - 1);
    earlier -= in_later_words(slot);
}

void Page::copy_rows(const Page& source) {
    // One memcpy suffices if the layouts match, or if the source's rows fill its first slots.
    if (type->trivial &&
        (sparse == source.sparse || (!sparse && source.present.first_gap() == source.count))) {
        const std::size_t used = source.sparse ? source.count : source.capacity;
        std::memcpy(rows(), source.rows(), used * type->size);
        present = source.present;
        earlier = source.earlier;
        count = source.count;
        return;
    }
    Mask gone = present;
    gone.remove(source.present);
    gone.for_each([&](std::uint32_t slot) { erase(slot); });
    source.present.for_each([&](std::uint32_t slot) {
        if (present.test(slot)) {
            assign(*type, row(slot), source.row(slot));
        } else {
            insert(slot, source.row(slot));
        }
    });
}

void Page::clear() noexcept {
    if (!type->trivial) {
        present.for_each([&](std::uint32_t slot) { destroy(*type, row(slot)); });
    }
    present = {};
    earlier = 0;
    count = 0;
}

void dispose(Page* page) noexcept {
    page->clear();
    std::byte* const memory = reinterpret_cast<std::byte*>(page) - page->padding;
    page->~Page();
    ::operator delete(memory);
}

}  // namespace takt::detail
