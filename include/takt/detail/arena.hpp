#pragma once

#include <takt/type.hpp>

#include <cstddef>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

namespace takt::detail {

/// A bump allocator: `reset` frees everything at once. The blocks are kept for reuse, so a steady
/// tick allocates nothing. Objects in an arena never move.
class Arena {
public:
    Arena() = default;
    Arena(Arena&& other) noexcept { swap(other); }
    Arena& operator=(Arena other) noexcept {
        swap(other);
        return *this;
    }
    ~Arena() { reset(); }

    void swap(Arena& other) noexcept;

    [[gnu::always_inline]] void* allocate(std::size_t size, std::size_t alignment) {
        size = align_up(size, granule);
        // Blocks start and end at the widest alignment, so aligning stays within the block.
        if (alignment > granule) {
            next_ += reinterpret_cast<std::uintptr_t>(next_) & granule;
        }
        if (size > static_cast<std::size_t>(end_ - next_)) [[unlikely]] {
            grow(size);
        }
        return std::exchange(next_, next_ + size);
    }

    /// Copies or moves `value` into the arena. `T` must be trivially destructible or described.
    template <class T>
    [[gnu::always_inline]] std::remove_cvref_t<T>* keep(T&& value) {
        using Kept = std::remove_cvref_t<T>;
        const auto construct = [&](void* place) { ::new (place) Kept(std::forward<T>(value)); };
        if constexpr (std::is_trivially_destructible_v<Kept>) {
            void* const place = allocate(sizeof(Kept), alignof(Kept));
            construct(place);
            return static_cast<Kept*>(place);
        } else {
            const TypeInfo& type = info_of<Kept>();
            void* const note =
                allocate(align_up(sizeof(Cleanup), alignof(Kept)) + sizeof(Kept), alignof(Kept));
            void* const place =
                static_cast<std::byte*>(note) + align_up(sizeof(Cleanup), alignof(Kept));
            construct(place);
            last_cleanup_ = ::new (note) Cleanup{last_cleanup_, &type, place};
            return static_cast<Kept*>(place);
        }
    }

    [[gnu::always_inline]] void* copy(const TypeInfo& type, const void* value) {
        return make(type, [&](void* place) { copy_construct(type, place, value); });
    }

    /// Like `copy`, but moves from `value` if its move constructor cannot throw.
    void* take(const TypeInfo& type, void* value) {
        return make(type, [&](void* place) {
            type.move_may_throw ? type.lifetime.copy(type, place, value)
                                : type.lifetime.move(type, place, value);
        });
    }

    std::string_view copy(std::string_view text);

    /// Keeps a run-time type alive until the next reset.
    void retain(const TypeInfo& type);

    void reset() {
        if (blocks_in_use_ > 1 || last_cleanup_ != nullptr || !retained_.empty()) {
            release();
        }
        next_ = first_;
    }

private:
    static constexpr std::size_t granule = 8;

    struct Block {
        std::unique_ptr<std::byte[]> bytes;  // NOLINT(*-avoid-c-arrays): must stay uninitialised
        std::size_t size = 0;
    };
    /// A destructor call for `reset` to make. It is stored in the arena, before its value.
    struct Cleanup {
        const Cleanup* earlier;
        const TypeInfo* type;
        void* value;
    };

    template <class Construct>
    [[gnu::always_inline]] void* make(const TypeInfo& type, const Construct& construct) {
        if (type.run_time) [[unlikely]] {
            retain(type);
        }
        void* const note = type.trivial ? nullptr : allocate(sizeof(Cleanup), alignof(Cleanup));
        void* const value = allocate(type.size, type.alignment);
        construct(value);
        if (note != nullptr) {
            last_cleanup_ = ::new (note) Cleanup{last_cleanup_, &type, value};
        }
        return value;
    }

    void grow(std::size_t size);
    void release();

    std::byte* next_ = nullptr;
    std::byte* end_ = nullptr;
    std::byte* first_ = nullptr;  ///< The start of the first block, which is always in use.
    std::size_t blocks_in_use_ = 0;
    std::vector<Block> blocks_;
    const Cleanup* last_cleanup_ = nullptr;
    std::vector<Type> retained_;
};

}  // namespace takt::detail
