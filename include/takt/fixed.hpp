#pragma once

#include <takt/detail/platform.hpp>

#include <compare>
#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>

namespace takt {

/// A binary fixed-point number: 32 bits before the point and 32 after. Products and quotients round
/// to nearest, ties to even. Overflow and division by zero throw `Error`.
///
///     takt::Fixed speed = takt::Fixed{3} / 2;
///     position += speed * takt::Fixed::parse("0.016");
class Fixed {
public:
    /// The number of bits after the binary point.
    static constexpr int fraction_bits = 32;

    constexpr Fixed() = default;

    /// Converts implicitly from an integer.
    template <std::integral Whole>
    constexpr Fixed(Whole whole)
        : raw_{narrow(detail::Int128{whole} * (detail::Int128{1} << fraction_bits))} {}

    /// Returns the number `raw` / 2^32.
    static constexpr Fixed from_raw(std::int64_t raw) {
        Fixed result;
        result.raw_ = raw;
        return result;
    }

    /// Returns the nearest `Fixed`. Throws if `value` is NaN or out of range.
    static Fixed from_double(double value);

    /// Returns the `Fixed` nearest to text such as "-12.5" or "1e-3". Throws if there is none.
    static Fixed parse(std::string_view text);

    /// Returns the number times 2^32.
    [[nodiscard]] constexpr std::int64_t raw() const { return raw_; }

    /// Returns the nearest double.
    [[nodiscard]] constexpr double to_double() const { return static_cast<double>(raw_) * 0x1p-32; }

    /// Returns the largest integer that is not greater than this number.
    [[nodiscard]] constexpr std::int32_t floor() const {
        return static_cast<std::int32_t>(raw_ >> fraction_bits);
    }

    /// The arithmetic operators throw on overflow.
    friend constexpr Fixed operator+(Fixed a, Fixed b) {
        return from_raw(narrow(detail::Int128{a.raw_} + b.raw_));
    }
    friend constexpr Fixed operator-(Fixed a, Fixed b) {
        return from_raw(narrow(detail::Int128{a.raw_} - b.raw_));
    }
    friend constexpr Fixed operator*(Fixed a, Fixed b) {
        const detail::Int128 product = detail::Int128{a.raw_} * b.raw_;
        const detail::Int128 odd = (product >> fraction_bits) & 1;
        return from_raw(narrow((product + INT32_MAX + odd) >> fraction_bits));
    }
    friend Fixed operator/(Fixed a, Fixed b) { return divide(a, b); }
    constexpr Fixed operator-() const { return Fixed{} - *this; }

    constexpr Fixed& operator+=(Fixed other) { return *this = *this + other; }
    constexpr Fixed& operator-=(Fixed other) { return *this = *this - other; }
    constexpr Fixed& operator*=(Fixed other) { return *this = *this * other; }
    Fixed& operator/=(Fixed other) { return *this = *this / other; }

    friend constexpr auto operator<=>(Fixed, Fixed) = default;

private:
    [[noreturn]] static void overflow();
    static Fixed divide(Fixed a, Fixed b);

    static constexpr std::int64_t narrow(detail::Int128 raw) {
        if (raw < INT64_MIN || raw > INT64_MAX) {
            overflow();
        }
        return static_cast<std::int64_t>(raw);
    }

    std::int64_t raw_ = 0;
};

/// Returns the shortest decimal text that `Fixed::parse` reads back exactly.
std::string to_string(Fixed value);
std::ostream& operator<<(std::ostream& out, Fixed value);

}  // namespace takt
