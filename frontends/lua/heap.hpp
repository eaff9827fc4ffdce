#pragma once

#include <array>
#include <cstdlib>

#include <utility>

namespace takt::frontend {

/// The memory of one Lua state. Rules make and drop many small tables, so small blocks that are
/// freed are kept in lists by size, from which they are handed out again.
class Heap {
public:
    Heap() = default;
    Heap(const Heap&) = delete;
    Heap& operator=(const Heap&) = delete;
    ~Heap() {
        for (void* block : spare_) {
            while (block != nullptr) {
                std::free(std::exchange(block, *static_cast<void**>(block)));
            }
        }
    }

    /// Like `realloc`, for a size above zero.
    void* resize(void* block, std::size_t size) {
        if (block != nullptr || size > largest_kept) {
            return std::realloc(block, size > largest_kept ? size : capacity_for(size));
        }

        void*& first = spare_[capacity_for(size) / step];
        if (first == nullptr) {
            return std::malloc(capacity_for(size));
        }
        spare_bytes_ -= capacity_for(size);
        return std::exchange(first, *static_cast<void**>(first));
    }

    void release(void* block, std::size_t size) {
        if (block == nullptr || size > largest_kept || spare_bytes_ > most_spare_bytes) {
            return std::free(block);
        }
        spare_bytes_ += capacity_for(size);
        *static_cast<void**>(block) = std::exchange(spare_[capacity_for(size) / step], block);
    }

private:
    static constexpr std::size_t step = 8;
    static constexpr std::size_t largest_kept = 256;
    static constexpr std::size_t most_spare_bytes = std::size_t{1} << 20U;

    static constexpr std::size_t capacity_for(std::size_t size) {
        return (size + step - 1) / step * step;
    }

    std::array<void*, largest_kept / step + 1> spare_{};  ///< Each block points to the next.
    std::size_t spare_bytes_ = 0;
};

}  // namespace takt::frontend
