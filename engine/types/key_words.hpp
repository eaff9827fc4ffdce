#pragma once

// A table's key as a few unsigned words that order as the key does. A tree keeps them beside one
// another, so a search reads no row and needs no code for each type of key.

#include <takt/detail/type_info.hpp>

#include <algorithm>

namespace takt::detail {

KeyLayout layout_of(const TypeInfo& key);

/// Two words: its first 15 bytes, and then its length up to 16. False if it has more bytes.
bool string_words(const std::string& text, std::uint64_t* words);

std::uint64_t number_word(Kind kind, const void* number);

/// Fills in `layout.width` of `words`, the least significant first. False if they are not the whole
/// key: it may then differ from another that has the same words.
inline bool words_of(const KeyLayout& layout, const void* key, KeyWords& words) {
    std::uint64_t* next = words.data() + layout.width;
    for (const KeyLayout::Part& part : layout.parts) {
        const void* const value = static_cast<const std::byte*>(key) + part.offset;
        if (part.kind == Kind::u64) [[likely]] {
            *--next = std::rotl(load<std::uint64_t>(value), part.rotation) ^ part.flip;
        } else if (part.kind != Kind::string) {
            *--next = number_word(part.kind, value);
        } else if (!string_words(*static_cast<const std::string*>(value), next -= 2)) {
            // The rest of the string decides before any later field does.
            std::fill(words.data(), next, 0);
            return false;
        }
    }
    return layout.is_whole;
}

}  // namespace takt::detail
