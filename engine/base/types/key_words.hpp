#pragma once

// Encodes a table's key as a few unsigned words that sort like the key. Tree nodes store the words
// inline, so a search rarely reads a row and needs no code for each type of key.

#include <takt/detail/type_info.hpp>

#include <algorithm>

namespace takt::detail {

KeyLayout layout_of(const TypeInfo& key);

/// Writes two words: the first 15 bytes, then the length capped at 16. Returns false if truncated.
bool string_words(const std::string& text, std::uint64_t* words);

std::uint64_t number_word(Kind kind, const void* number);

/// Fills in the first `layout.width` words, least significant first. Returns false if they do not
/// cover the whole key, in which case different keys can have equal words.
inline bool words_of(const KeyLayout& layout, const void* key, KeyWords& words) {
    std::uint64_t* next = words.data() + layout.width;
    for (const KeyLayout::Part& part : layout.parts) {
        const void* const value = static_cast<const std::byte*>(key) + part.offset;
        if (part.kind == Kind::u64) [[likely]] {
            *--next = std::rotl(load<std::uint64_t>(value), part.rotation) ^ part.flip;
        } else if (part.kind != Kind::string) {
            *--next = number_word(part.kind, value);
        } else if (!string_words(*static_cast<const std::string*>(value), next -= 2)) {
            // The rest of the string outranks later fields, so their words must tie.
            std::fill(words.data(), next, 0);
            return false;
        }
    }
    return layout.is_whole;
}

}  // namespace takt::detail
