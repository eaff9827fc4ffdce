#pragma once

#include <takt/detail/mask.hpp>
#include <takt/detail/shared.hpp>
#include <takt/detail/type_info.hpp>

namespace takt::detail {

/// The rows of one type for up to 512 consecutive indices. They follow this header in memory: each
/// at its slot or, in a sparse page, side by side in the order of their slots.
/// Invariant: exactly the slots in `present` have a constructed row, and `count` of them do.
struct alignas(max_alignment) Page : Counted {
    static constexpr std::uint32_t max_sparse_rows = 128;

    /// How many rows a page has room for, and where they lie. Nothing that a rule can observe
    /// depends on it.
    struct Shape {
        std::uint32_t capacity = page_slots;
        bool sparse = false;

        friend bool operator==(Shape, Shape) = default;
    };

    std::uint16_t capacity = 0;
    std::uint16_t count = 0;
    bool sparse = false;
    std::uint8_t padding = 0;  ///< The bytes before this header that belong to its allocation.
    const TypeInfo* type = nullptr;

    /// In a sparse page, byte `i` counts the rows of the words of `present` before word `i`.
    std::uint64_t earlier = 0;
    Mask present;

    static Shared<Page> make(const TypeInfo& type, Shape shape);

    [[nodiscard]] Shape shape() const { return {capacity, sparse}; }

    /// A full page answers from its first cache line.
    [[nodiscard]] bool has(std::uint32_t slot) const {
        return __builtin_expect(count == page_slots, 1) || present.test(slot);
    }

    /// Where among the rows that of `slot` is, or would go.
    [[nodiscard]] std::size_t position(std::uint32_t slot) const {
        return __builtin_expect(sparse, 0) ? rows_below(slot) : slot;
    }

    [[nodiscard]] std::byte* rows() { return reinterpret_cast<std::byte*>(this + 1); }
    [[nodiscard]] const std::byte* rows() const {
        return reinterpret_cast<const std::byte*>(this + 1);
    }
    [[nodiscard]] void* row(std::uint32_t slot) { return rows() + position(slot) * type->size; }
    [[nodiscard]] const void* row(std::uint32_t slot) const {
        return rows() + position(slot) * type->size;
    }

    /// Null if the slot is absent.
    [[nodiscard, gnu::always_inline]] const void* find(std::uint32_t slot,
                                                       std::size_t row_size) const {
        std::size_t at = slot;
        if (count != page_slots) {
            if (!present.test(slot)) {
                return nullptr;
            }
            at = position(slot);
        }
        return rows() + at * row_size;
    }

    [[nodiscard]] bool has_room_for(std::uint32_t slot) const {
        return (sparse ? count : slot) < capacity;
    }

    /// Copies `value` to a slot that is absent, and that there is room for.
    [[gnu::always_inline]] void insert(std::uint32_t slot, const void* value) {
        if (sparse) [[unlikely]] {
            insert_between(slot, value);
        } else {
            copy_construct(*type, rows() + slot * type->size, value);
        }
        present.set(slot);
        ++count;
    }

    [[gnu::always_inline]] void erase(std::uint32_t slot) {
        if (sparse) [[unlikely]] {
            erase_between(slot);
        } else {
            destroy(*type, rows() + slot * type->size);
        }
        present.reset(slot);
        --count;
    }

    /// Makes this page hold what `source` holds, reusing the memory that its rows own. It must be
    /// empty, or of the same shape.
    void copy_rows(const Page& source);

    void clear() noexcept;

private:
    [[nodiscard, gnu::always_inline]] std::size_t rows_below(std::uint32_t slot) const {
        const std::uint64_t below = (std::uint64_t{1} << (slot % 64)) - 1;
        return ((earlier >> (slot / 64 * 8)) & 0xFFU) +
               count_bits(present.words[slot / 64] & below);
    }

    void insert_between(std::uint32_t slot, const void* value);
    void erase_between(std::uint32_t slot);
};

void dispose(Page* page) noexcept;

}  // namespace takt::detail
