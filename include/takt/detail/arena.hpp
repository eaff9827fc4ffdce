#pragma once

#include <takt/type.hpp>

#include <cstddef>
#include <memory>
#include <string_view>
#include <vector>

namespace takt::detail {

/// Memory that is handed out in order and taken back all at once. It keeps its blocks, so a steady
/// tick allocates nothing. Nothing in it ever moves.
class Arena {
public:
    Arena() = default;
    Arena(const Arena&) = delete;
    Arena& operator=(const Arena&) = delete;
    ~Arena() { reset(); }

    [[gnu::always_inline]] void* allocate(std::size_t size, std::size_t alignment) {
        if (alignment > granule) {
            return allocate_aligned(size);
        }
        size = align_up(size, granule);
        if (size > static_cast<std::size_t>(end_ - next_)) [[unlikely]] {
            grow(size);
        }
        return std::exchange(next_, next_ + size);
    }

    /// An object that needs no destructor, or a described one.
    template <class T>
    std::remove_cvref_t<T>* keep(T&& value) {
        using Kept = std::remove_cvref_t<T>;
        auto* kept = ::new (allocate(sizeof(Kept), alignof(Kept))) Kept(std::forward<T>(value));
        if constexpr (!std::is_trivially_destructible_v<Kept>) {
            destroy_later(info_of<Kept>(), kept);
        }
        return kept;
    }

    [[gnu::always_inline]] void* copy(const TypeInfo& type, const void* value) {
        if (type.run_time) [[unlikely]] {
            retain(type);
        }
        void* kept = allocate(type.size, type.alignment);
        copy_construct(type, kept, value);
        if (!type.trivial) [[unlikely]] {
            destroy_later(type, kept);
        }
        return kept;
    }
    std::string_view copy(std::string_view text);

    /// Keeps a run-time type alive until the next reset.
    void retain(const TypeInfo& type);

    void reset() {
        if (blocks_in_use_ != 0 || !retained_.empty()) {
            release();
        }
    }

private:
    static constexpr std::size_t granule = 8;

    struct Block {
        std::unique_ptr<std::byte[]> bytes;  // NOLINT(*-avoid-c-arrays): must stay uninitialised
        std::size_t size = 0;
    };
    struct Cleanup {
        const TypeInfo* type;
        void* value;
    };

    void* allocate_aligned(std::size_t size);
    void grow(std::size_t size);
    void destroy_later(const TypeInfo& type, void* value);
    void release();

    std::byte* next_ = nullptr;
    std::byte* end_ = nullptr;
    std::size_t blocks_in_use_ = 0;
    std::vector<Block> blocks_;
    std::vector<Cleanup> cleanups_;
    std::vector<Type> retained_;
};

}  // namespace takt::detail
