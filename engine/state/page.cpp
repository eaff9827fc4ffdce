#include <takt/detail/page.hpp>

#include <new>

namespace takt::detail {

static_assert(__STDCPP_DEFAULT_NEW_ALIGNMENT__ >= max_alignment);

Shared<Page> Page::make(const TypeInfo& type, std::uint32_t capacity) {
    Shared<Page> page{::new (::operator new(sizeof(Page) + capacity * type.size)) Page{}};
    page->capacity = static_cast<std::uint16_t>(capacity);
    page->type = &type;
    return page;
}

void Page::copy_rows(const Page& source) {
    if (type->trivial) {
        std::memcpy(rows(), source.rows(), source.capacity * type->size);
        present = source.present;
        count = source.count;
        return;
    }
    Mask{present}.for_each([&](std::uint32_t slot) {
        if (!source.present.test(slot)) {
            destroy(*type, row(slot));
            present.reset(slot);
            --count;
        }
    });
    source.present.for_each([&](std::uint32_t slot) {
        if (present.test(slot)) {
            assign(*type, row(slot), source.row(slot));
        } else {
            copy_construct(*type, row(slot), source.row(slot));
            present.set(slot);
            ++count;
        }
    });
}

void dispose(Page* page) noexcept {
    if (!page->type->trivial) {
        page->present.for_each([&](std::uint32_t slot) { destroy(*page->type, page->row(slot)); });
    }
    page->~Page();
    ::operator delete(page);
}

}  // namespace takt::detail
