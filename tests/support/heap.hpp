#pragma once

// A program with heap.cpp has its own operator new, which counts allocations and can make one fail.

#include <atomic>
#include <cstdint>

namespace test {

struct Heap {
    std::atomic<std::size_t> allocations{0};
    std::atomic<std::size_t> bytes{0};
    std::atomic<std::size_t> in_use{0};
    std::atomic<std::size_t> failing{SIZE_MAX};  ///< The number of the allocation that fails.
};

Heap& heap();

}  // namespace test
