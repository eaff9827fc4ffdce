#include "types/digest.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace takt::detail {

std::uint64_t digest(const void* bytes, std::size_t size) {
    return XXH3_64bits(bytes, size);
}

}  // namespace takt::detail
