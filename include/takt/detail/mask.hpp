#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace takt::detail {

inline constexpr std::uint32_t page_slots = 512;

/// Replaces `std::popcount`, which compiles to a library call on baseline x86-64.
[[gnu::always_inline]] constexpr std::uint32_t count_bits(std::uint64_t word) {
    word -= (word >> 1U) & 0x5555555555555555U;
    word = (word & 0x3333333333333333U) + ((word >> 2U) & 0x3333333333333333U);
    word = (word + (word >> 4U)) & 0x0F0F0F0F0F0F0F0FU;
    return static_cast<std::uint32_t>((word * 0x0101010101010101U) >> 56U);
}

/// One bit for each slot of a page.
struct Mask {
    std::array<std::uint64_t, page_slots / 64> words{};

    [[nodiscard]] bool test(std::uint32_t slot) const {
        return ((words[slot / 64] >> (slot % 64)) & 1U) != 0;
    }
    void set(std::uint32_t slot) { words[slot / 64] |= std::uint64_t{1} << (slot % 64); }
    void reset(std::uint32_t slot) { words[slot / 64] &= ~(std::uint64_t{1} << (slot % 64)); }

    // Operands are passed by value, because possible aliasing would prevent vectorisation.
    Mask& operator&=(Mask other) {
        for (std::size_t i = 0; i != words.size(); ++i) {
            words[i] &= other.words[i];
        }
        return *this;
    }

    Mask& operator|=(Mask other) {
        for (std::size_t i = 0; i != words.size(); ++i) {
            words[i] |= other.words[i];
        }
        return *this;
    }

    void remove(Mask other) {
        for (std::size_t i = 0; i != words.size(); ++i) {
            words[i] &= ~other.words[i];
        }
    }

    [[nodiscard]] bool any() const {
        std::uint64_t bits = 0;
        for (const std::uint64_t word : words) {
            bits |= word;
        }
        return bits != 0;
    }

    [[nodiscard]] std::uint32_t count() const {
        std::uint32_t bits = 0;
        for (const std::uint64_t word : words) {
            bits += word == 0 ? 0 : count_bits(word);
        }
        return bits;
    }

    /// Returns the first slot that is set. The mask must not be empty.
    [[nodiscard]] std::uint32_t first() const {
        std::uint32_t i = 0;
        while (words[i] == 0) {
            ++i;
        }
        return i * 64 + static_cast<std::uint32_t>(std::countr_zero(words[i]));
    }

    /// Returns the slot that has `rank` set slots before it. There must be such a slot.
    [[nodiscard]] std::uint32_t nth(std::uint32_t rank) const {
        std::uint32_t i = 0;
        for (; rank >= count_bits(words[i]); ++i) {
            rank -= count_bits(words[i]);
        }
        std::uint64_t word = words[i];
        for (; rank != 0; --rank) {
            word &= word - 1;
        }
        return i * 64 + static_cast<std::uint32_t>(std::countr_zero(word));
    }

    /// Returns the first slot that is not set, or `page_slots` if all are set.
    [[nodiscard]] std::uint32_t first_gap() const {
        for (std::uint32_t i = 0; i != words.size(); ++i) {
            if (words[i] != UINT64_MAX) {
                return i * 64 + static_cast<std::uint32_t>(std::countr_one(words[i]));
            }
        }
        return page_slots;
    }

    /// Visits the slots that are set, in ascending order.
    template <class Visit>
    void for_each(Visit&& visit) const {
        for (std::uint32_t i = 0; i != words.size(); ++i) {
            for (std::uint64_t word = words[i]; word != 0; word &= word - 1) {
                visit(i * 64 + static_cast<std::uint32_t>(std::countr_zero(word)));
            }
        }
    }

    friend bool operator==(const Mask&, const Mask&) = default;
};

}  // namespace takt::detail
