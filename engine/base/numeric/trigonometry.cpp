// sin, cos and atan2 from Taylor series on a reduced argument.

#include <takt/math.hpp>

#include "base/numeric/double_double.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace takt::math {
namespace {

using detail::DoubleDouble;
using detail::not_a_number;
using detail::UInt128;

constexpr DoubleDouble half_pi{0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};

/// 2/pi in binary, after one word of zeros that stands for the bits before the point.
constexpr std::array<std::uint64_t, 21> two_over_pi{
    0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041,
    0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e,
    0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b,
    0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab,
    0xf0cfbc209af4361d};

/// atan(k / 8).
constexpr std::array<DoubleDouble, 9> atan_of_eighths{{
    {0, 0},
    {0x1.fd5ba9aac2f6ep-4, -0x1.cd37686760c17p-59},
    {0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57},
    {0x1.6f61941e4def1p-2, -0x1.c63aae6f6e918p-56},
    {0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56},
    {0x1.1e00babdefeb4p-1, -0x1.928df287a668fp-58},
    {0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56},
    {0x1.700a7c5784634p-1, -0x1.8c34d25aadef6p-56},
    {0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55},
}};

constexpr double alternating(int i) {
    return i % 2 == 0 ? 1 : -1;
}

/// An angle as whole quarter turns and a remainder of at most pi/4.
struct Reduced {
    unsigned quarters = 0;
    DoubleDouble rest;
};

std::uint64_t two_over_pi_from(unsigned bit) {
    const UInt128 pair = (UInt128{two_over_pi[bit / 64]} << 64U) | two_over_pi[bit / 64 + 1];
    return static_cast<std::uint64_t>((pair << (bit % 64)) >> 64U);
}

/// Payne and Hanek's method: multiplies by only those 192 bits of 2/pi that decide the result
/// modulo 4, so it is exact enough for every finite `x` that is not negative.
Reduced reduce(double x) {
    if (x <= half_pi.high / 2) {
        return {0, {x}};
    }
    const auto bits = std::bit_cast<std::uint64_t>(x);
    const UInt128 mantissa = (bits & ((1ULL << 52U) - 1)) | (1ULL << 52U);
    const unsigned first = static_cast<unsigned>(bits >> 52U) + 62 - 1075;
    const UInt128 low = mantissa * two_over_pi_from(first + 128);
    const UInt128 turns = ((mantissa * two_over_pi_from(first)) << 64U) +
                          mantissa * two_over_pi_from(first + 64) + (low >> 64U);

    UInt128 fraction = (turns << 2U) | (static_cast<std::uint64_t>(low) >> 62U);
    const bool past_half = (fraction >> 127U) != 0;
    fraction = past_half ? -fraction : fraction;
    const auto piece = [&](unsigned shift) {
        return static_cast<double>(static_cast<std::int64_t>(fraction >> shift) &
                                   ((1LL << 43U) - 1));
    };
    const DoubleDouble sum = detail::exact_sum(piece(86) * 0x1p-42, piece(43) * 0x1p-85) +
                             DoubleDouble{piece(0) * 0x1p-128};
    const DoubleDouble rest = sum * half_pi;
    return {static_cast<unsigned>(turns >> 126U) + (past_half ? 1 : 0), past_half ? -rest : rest};
}

double small_sin(DoubleDouble x) {
    static constexpr auto tail =
        detail::series<8>([](int i) { return -alternating(i) / detail::factorial(2 * i + 3); });
    const double z = x.high * x.high;
    return x.high + (x.high * z * detail::horner(tail, z) + x.low * (1 - z / 2));
}

double small_cos(DoubleDouble x) {
    static constexpr auto tail =
        detail::series<8>([](int i) { return alternating(i) / detail::factorial(2 * i + 4); });
    const DoubleDouble z = x * x;
    const DoubleDouble head = detail::exact_sum(1, -z.high / 2);
    return head.high + (head.low - z.low / 2 + z.high * z.high * detail::horner(tail, z.high));
}

double sine_after(unsigned quarters, Reduced angle) {
    quarters += angle.quarters;
    const double value = quarters % 2 == 0 ? small_sin(angle.rest) : small_cos(angle.rest);
    return quarters % 4 < 2 ? value : -value;
}

/// atan(small / large), for 0 <= small <= large.
DoubleDouble first_octant(double small, double large) {
    if (small == 0) {
        return {};
    }
    if (small == large) {
        return atan_of_eighths.back();
    }
    if (small / large < 0x1p-60) {
        return {small / large};
    }
    int exponent = 0;
    const DoubleDouble divisor{std::frexp(large, &exponent)};
    const DoubleDouble ratio = DoubleDouble{std::ldexp(small, -exponent)} / divisor;
    const double eighths = std::floor(ratio.high * 8 + 0.5);
    const DoubleDouble anchor{eighths / 8};
    const DoubleDouble u = (ratio - anchor) / (DoubleDouble{1} + ratio * anchor);
    static constexpr auto tail =
        detail::series<7>([](int i) { return -alternating(i) / (2 * i + 3); });
    const double z = u.high * u.high;
    return atan_of_eighths[static_cast<std::size_t>(eighths)] +
           (u + DoubleDouble{u.high * z * detail::horner(tail, z)});
}

}  // namespace

double sin(double radians) {
    if (!std::isfinite(radians)) {
        return not_a_number;
    }
    const double value = sine_after(0, reduce(std::fabs(radians)));
    return std::signbit(radians) ? -value : value;
}

double cos(double radians) {
    return std::isfinite(radians) ? sine_after(1, reduce(std::fabs(radians))) : not_a_number;
}

double atan2(double y, double x) {
    if (std::isnan(y) || std::isnan(x)) {
        return not_a_number;
    }
    const double up = std::fabs(y);
    const double across = std::fabs(x);
    DoubleDouble angle = first_octant(std::min(up, across), std::max(up, across));
    if (up > across) {
        angle = half_pi - angle;
    }
    if (std::signbit(x)) {
        angle = half_pi + half_pi - angle;
    }
    return std::copysign(angle.high, y);
}

}  // namespace takt::math
