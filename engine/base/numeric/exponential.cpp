// exp, log and pow from Taylor series. frexp, ldexp, floor and fmod are exact on every platform.

#include <takt/math.hpp>

#include "base/numeric/double_double.hpp"

#include <cmath>
#include <limits>

namespace takt::math {
namespace {

using detail::DoubleDouble;
using detail::not_a_number;

constexpr double infinity = std::numeric_limits<double>::infinity();

// The high part has 40 bits, so its product with an exponent is exact.
constexpr DoubleDouble ln2{0x1.62e42fefa2000p-1, 0x1.9ef35793c7673p-41};
constexpr double inverse_ln2 = 0x1.71547652b82fep+0;
constexpr DoubleDouble two_thirds{0x1.5555555555555p-1, 0x1.5555555555555p-55};
constexpr DoubleDouble two_fifths = DoubleDouble{2} / DoubleDouble{5};

/// exp(x) = 2^k exp(r), with |r| at most ln(2) / 2.
double wide_exp(DoubleDouble x) {
    if (std::fabs(x.high) > 746) {
        return x.high > 0 ? infinity : 0.0;
    }
    static constexpr auto tail =
        detail::series<13>([](int i) { return 1 / detail::factorial(i + 2); });
    const double k = std::floor(x.high * inverse_ln2 + 0.5);
    const DoubleDouble r = detail::exact_sum(x.high - k * ln2.high, x.low - k * ln2.low);
    const DoubleDouble head = detail::exact_sum(1, r.high);
    const double rest = r.high * r.high * detail::horner(tail, r.high) + r.low * head.high;
    return std::ldexp(head.high + (head.low + rest), static_cast<int>(k));
}

/// log(2^k m) = k ln(2) + 2 atanh((m - 1) / (m + 1)), with m near 1. Good to about 66 bits, which
/// pow needs because its exponent magnifies the error.
DoubleDouble wide_log(double x) {
    int exponent = 0;
    double m = std::frexp(x, &exponent);
    if (m < 0.70710678) {
        m *= 2;
        --exponent;
    }
    static constexpr auto tail = detail::series<11>([](int i) { return 2.0 / (2 * i + 7); });
    const DoubleDouble s = DoubleDouble{m - 1} / detail::exact_sum(m, 1);
    const DoubleDouble z = s * s;
    const DoubleDouble inner = two_fifths + DoubleDouble{z.high * detail::horner(tail, z.high)};
    const DoubleDouble fraction = s * (DoubleDouble{2} + z * (two_thirds + z * inner));
    const auto k = static_cast<double>(exponent);
    return detail::exact_sum(k * ln2.high, k * ln2.low) + fraction;
}

/// pow for a base that is not negative.
double magnitude_pow(double base, double exponent) {
    if (base == 1) {
        return 1;
    }
    // For an exponent past 2^64, even the doubles next to 1 overflow or underflow.
    if (base == 0 || std::isinf(base) || std::fabs(exponent) > 0x1p64) {
        return (base > 1) == (exponent > 0) ? infinity : 0.0;
    }
    return wide_exp(wide_log(base) * DoubleDouble{exponent});
}

}  // namespace

double exp(double x) {
    return std::isnan(x) ? not_a_number : wide_exp({x});
}

double log(double x) {
    if (std::isnan(x) || x < 0) {
        return not_a_number;
    }
    if (x == 0) {
        return -infinity;
    }
    return std::isinf(x) ? x : wide_log(x).high;
}

double pow(double base, double exponent) {
    if (exponent == 0 || base == 1) {
        return 1;
    }
    const bool whole = std::floor(exponent) == exponent;
    if (std::isnan(base) || std::isnan(exponent) || (base < 0 && std::isfinite(base) && !whole)) {
        return not_a_number;
    }
    const bool odd = std::isfinite(exponent) && std::fabs(std::fmod(exponent, 2)) == 1;
    const double magnitude = magnitude_pow(std::fabs(base), exponent);
    return odd && std::signbit(base) ? -magnitude : magnitude;
}

}  // namespace takt::math
