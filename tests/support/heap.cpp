#include "support/heap.hpp"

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
    return memory;
}

void* operator new(std::size_t size, const std::nothrow_t& /*unused*/) noexcept {
    return std::malloc(size);
}

void operator delete(void* memory) noexcept {
    std::free(memory);
}

void operator delete(void* memory, std::size_t /*size*/) noexcept {
    std::free(memory);
}
