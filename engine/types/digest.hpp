#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace takt::detail {

/// XXH3, 64 bits.
std::uint64_t digest(const void* bytes, std::size_t size);

/// Only for a processor that has it.
std::uint64_t digest_with_avx2(const void* bytes, std::size_t size);

inline std::uint64_t digest(std::string_view text) {
    return digest(text.data(), text.size());
}

inline std::uint64_t digest_words(std::initializer_list<std::uint64_t> words) {
    return digest(words.begin(), words.size() * sizeof(std::uint64_t));
}

}  // namespace takt::detail
