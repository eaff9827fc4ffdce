#include "support/heap.hpp"

#include <malloc.h>

#include <cstdlib>
#include <new>

using test::heap;

test::Heap& test::heap() {
    static Heap counters;
    return counters;
}

void* operator new(std::size_t size) {
    heap().bytes += size;
    void* memory = heap().allocations++ == heap().failing ? nullptr : std::malloc(size);
    if (memory == nullptr) {
        throw std::bad_alloc{};
    }
    heap().in_use += ::malloc_usable_size(memory);
    return memory;
}

void* operator new(std::size_t size, const std::nothrow_t& /*unused*/) noexcept {
    void* memory = std::malloc(size);
    heap().in_use += ::malloc_usable_size(memory);
    return memory;
}

void operator delete(void* memory) noexcept {
    heap().in_use -= ::malloc_usable_size(memory);
    std::free(memory);
}

void operator delete(void* memory, std::size_t /*size*/) noexcept {
    ::operator delete(memory);
}
