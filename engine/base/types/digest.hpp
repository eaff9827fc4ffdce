#pragma once

#include <takt/text.hpp>

#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace takt::detail {

/// XXH3, 64 bits.
std::uint64_t digest(const void* bytes, std::size_t size);

/// Call this only if the processor supports AVX2.
std::uint64_t digest_with_avx2(const void* bytes, std::size_t size);

using takt::digest;

inline std::uint64_t digest_words(std::initializer_list<std::uint64_t> words) {
    return digest(words.begin(), words.size() * sizeof(std::uint64_t));
}

}  // namespace takt::detail
