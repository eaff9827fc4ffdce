#pragma once

// What the compiler and target must provide for results to be bit-identical on every machine.

#include <bit>
#include <cstddef>
#include <utility>

#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || \
    defined(__NO_SIGNED_ZEROS__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "Takt cannot be deterministic under fast-math: remove -ffast-math, -Ofast and their parts"
#endif

#if defined(__FLT_EVAL_METHOD__) && __FLT_EVAL_METHOD__ > 0 && __FLT_EVAL_METHOD__ != 16
#error "Takt cannot be deterministic with x87 arithmetic: compile with -mfpmath=sse"
#endif

// Dense loops also get an AVX2 build. AVX2 has no fused multiply-add, so the results are identical.
#if defined(__x86_64__) && defined(__OPTIMIZE__) && !defined(__AVX2__)
#define TAKT_DETAIL_AVX2
#endif

namespace takt::detail {

static_assert(std::endian::native == std::endian::little, "Takt needs a little-endian target");

__extension__ using Int128 = __int128;
__extension__ using UInt128 = unsigned __int128;

/// Pages, arenas and values all align their contents to this.
inline constexpr std::size_t max_alignment = 16;

constexpr std::size_t align_up(std::size_t size, std::size_t alignment) {
    return (size + alignment - 1) & ~(alignment - 1);
}

template <class>
inline constexpr bool never = false;

/// Calls a private constructor for the engine. The class declares this function as a friend.
template <class T, class... Argument>
[[gnu::always_inline]] inline T construct(Argument&&... arguments) {
    return T{std::forward<Argument>(arguments)...};
}

}  // namespace takt::detail
