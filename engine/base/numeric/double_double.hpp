#pragma once

// About 106 bits of precision from pairs of doubles, using only the four IEEE operations (the
// error-free transformations of Knuth and Dekker). Arguments must stay below 2^990.

#include <array>
#include <cstddef>
#include <limits>

namespace takt::detail {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// The unevaluated sum `high + low`.
struct DoubleDouble {
    double high = 0;
    double low = 0;
};

constexpr DoubleDouble exact_sum(double a, double b) {
    const double sum = a + b;
    const double from_b = sum - a;
    return {sum, (a - (sum - from_b)) + (b - from_b)};
}

constexpr DoubleDouble exact_product(double a, double b) {
    const auto upper_half = [](double x) {
        const double spread = x * (0x1p27 + 1);
        return spread - (spread - x);
    };
    const double a1 = upper_half(a);
    const double b1 = upper_half(b);
    const double a2 = a - a1;
    const double b2 = b - b1;
    const double product = a * b;
    return {product, (((a1 * b1 - product) + a1 * b2) + a2 * b1) + a2 * b2};
}

constexpr DoubleDouble operator-(DoubleDouble a) {
    return {-a.high, -a.low};
}

constexpr DoubleDouble operator+(DoubleDouble a, DoubleDouble b) {
    const DoubleDouble sum = exact_sum(a.high, b.high);
    return exact_sum(sum.high, sum.low + (a.low + b.low));
}

constexpr DoubleDouble operator-(DoubleDouble a, DoubleDouble b) {
    return a + -b;
}

constexpr DoubleDouble operator*(DoubleDouble a, DoubleDouble b) {
    const DoubleDouble product = exact_product(a.high, b.high);
    return exact_sum(product.high, product.low + (a.high * b.low + a.low * b.high));
}

constexpr DoubleDouble operator/(DoubleDouble a, DoubleDouble b) {
    const double first = a.high / b.high;
    return exact_sum(first, (a - b * DoubleDouble{first}).high / b.high);
}

/// Returns the coefficients `term(0)`, `term(1)` and so on of a series.
template <std::size_t Count, class Term>
constexpr std::array<double, Count> series(Term term) {
    std::array<double, Count> coefficients{};
    for (std::size_t i = 0; i != Count; ++i) {
        coefficients[i] = term(static_cast<int>(i));
    }
    return coefficients;
}

template <std::size_t Count>
constexpr double horner(const std::array<double, Count>& coefficients, double x) {
    double sum = coefficients.back();
    for (std::size_t i = Count - 1; i-- != 0;) {
        sum = sum * x + coefficients[i];
    }
    return sum;
}

constexpr double factorial(int n) {
    double product = 1;
    for (int i = 2; i <= n; ++i) {
        product *= i;
    }
    return product;
}

}  // namespace takt::detail
