// XXH3 compiled for AVX2. It returns the same hash, and is about twice as fast for a page.

#include "base/types/digest.hpp"

#ifdef __AVX2__

#define XXH_INLINE_ALL
#include <xxhash.h>

std::uint64_t takt::detail::digest_with_avx2(const void* bytes, std::size_t size) {
    return XXH3_64bits(bytes, size);
}

#endif
