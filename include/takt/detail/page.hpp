#pragma once

#include <takt/detail/shared.hpp>
#include <takt/detail/type_info.hpp>

#include <array>

namespace takt::detail {

inline constexpr std::uint32_t page_slots = 512;

/// One bit for each slot of a page.
struct Mask {
    std::array<std::uint64_t, page_slots / 64> words{};

    [[nodiscard]] bool test(std::uint32_t slot) const {
        return ((words[slot / 64] >> (slot % 64)) & 1U) != 0;
    }
    void set(std::uint32_t slot) { words[slot / 64] |= std::uint64_t{1} << (slot % 64); }
    void reset(std::uint32_t slot) { words[slot / 64] &= ~(std::uint64_t{1} << (slot % 64)); }

    // By value, since operands that could overlap keep these loops from being vectorised.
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
        int bits = 0;
        for (const std::uint64_t word : words) {
            bits += word == 0 ? 0 : std::popcount(word);
        }
        return static_cast<std::uint32_t>(bits);
    }

    /// The first slot that is set. There must be one.
    [[nodiscard]] std::uint32_t first() const {
        std::uint32_t i = 0;
        while (words[i] == 0) {
            ++i;
        }
        return i * 64 + static_cast<std::uint32_t>(std::countr_zero(words[i]));
    }

    /// The first slot that is not set, or `page_slots`.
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

/// The rows of one type for up to 512 consecutive indices. They follow this header in memory.
/// Invariant: exactly the slots in `present` hold a constructed row, and `count` of them do.
struct alignas(max_alignment) Page : Counted {
    std::uint16_t capacity = 0;
    std::uint16_t count = 0;
    const TypeInfo* type = nullptr;
    Mask present;

    static Shared<Page> make(const TypeInfo& type, std::uint32_t capacity);

    /// A full page answers from its first cache line.
    [[nodiscard]] bool has(std::uint32_t slot) const {
        return __builtin_expect(count == page_slots, 1) || present.test(slot);
    }

    [[nodiscard]] std::byte* rows() { return reinterpret_cast<std::byte*>(this + 1); }
    [[nodiscard]] const std::byte* rows() const {
        return reinterpret_cast<const std::byte*>(this + 1);
    }
    [[nodiscard]] void* row(std::uint32_t slot) { return rows() + slot * type->size; }
    [[nodiscard]] const void* row(std::uint32_t slot) const { return rows() + slot * type->size; }

    /// Makes this page hold what `source` holds, reusing the memory that its rows own.
    void copy_rows(const Page& source);
};

void dispose(Page* page) noexcept;

}  // namespace takt::detail
