#include "base/types/digest.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace takt::detail {

std::uint64_t digest(const void* bytes, std::size_t size) {
#ifdef TAKT_AVX2_DIGEST
    // XXH3 uses SIMD only for inputs of over 240 bytes.
    if (size > 240 && __builtin_cpu_supports("avx2")) {
        return digest_with_avx2(bytes, size);
    }
#endif
    return XXH3_64bits(bytes, size);
}

}  // namespace takt::detail

std::uint64_t takt::digest(std::string_view bytes) {
    return detail::digest(bytes.data(), bytes.size());
}
