#pragma once

#include <takt/detail/mask.hpp>
#include <takt/detail/shared.hpp>
#include <takt/detail/type_info.hpp>

namespace takt::detail {

/// The rows of one type for up to 512 consecutive indices. The rows follow this header in memory,
/// indexed by slot or, in a sparse page, packed together in slot order.
/// Invariant: exactly the slots in `present` have a constructed row, and `count` is their number.
struct alignas(max_alignment) Page : Counted {
    static constexpr std::uint32_t max_sparse_rows = 128;

    /// The capacity and layout of a page. Nothing that a rule can observe depends on the shape.
    struct Shape {
        std::uint32_t capacity = page_slots;
        bool sparse = false;

        friend bool operator==(Shape, Shape) = default;
    };

    std::uint16_t capacity = 0;
    std::uint16_t count = 0;
    bool sparse = false;
    std::uint8_t padding = 0;  ///< Bytes between the start of the allocation and this header.
    const TypeInfo* type = nullptr;

    /// Prefix sums for a sparse page: byte `i` counts the bits of `present` before word `i`.
    std::uint64_t earlier = 0;
    Mask present;

    static Shared<Page> make(const TypeInfo& type, Shape shape);

    [[nodiscard]] Shape shape() const { return {capacity, sparse}; }

    /// For a full page, this reads only the header's first cache line.
    [[nodiscard]] bool has(std::uint32_t slot) const {
        return __builtin_expect(count == page_slots, 1) || present.test(slot);
    }

    /// Returns the position in `rows()` where the row of `slot` is, or would be inserted.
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

    /// Returns the row at `slot`, or null if there is none.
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

    /// Copies `value` to `slot`, which must be empty and satisfy `has_room_for`.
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

    /// Assigns the rows of `source` to this page, reusing memory that the existing rows own. This
    /// page must be empty or have the same shape as `source`.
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
