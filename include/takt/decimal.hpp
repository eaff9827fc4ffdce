#pragma once

#include <takt/detail/platform.hpp>

#include <compare>
#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>

namespace takt {

/// How an amount that lies between two representable amounts is rounded.
enum class Rounding : std::uint8_t {
    half_even,  ///< To the nearer one, and a tie to the one whose last digit is even.
    half_up,    ///< To the nearer one, and a tie away from zero.
    down,       ///< Toward zero.
    up,         ///< Away from zero.
    floor,      ///< To the lower one.
    ceiling,    ///< To the higher one.
};

namespace detail {

constexpr Int128 power_of_ten(int exponent) {
    Int128 power = 1;
    for (int i = 0; i < exponent; ++i) {
        power *= 10;
    }
    return power;
}

[[noreturn]] void decimal_overflow();

/// Returns a * b / divisor, rounded once. The product cannot overflow.
Int128 multiply_divide(Int128 a, Int128 b, Int128 divisor, Rounding mode = Rounding::half_even);

/// Rounds an amount that has `places` places to `kept` places, and returns it with `places` again.
Int128 round_decimal(Int128 units, int places, int kept, Rounding mode);
Int128 decimal_from_double(double number, int places, Rounding mode);
Int128 parse_decimal(std::string_view text, int places);
std::string format_decimal(Int128 units, int places);
std::ostream& print_decimal(std::ostream& out, Int128 units, int places);

}  // namespace detail

/// An exact amount with `Places` decimal places and 38 digits in all. Sums are exact; products and
/// quotients round to nearest, ties to even. Overflow and division by zero throw `Error`.
///
///     using Money = takt::Decimal<2>;
///     Money bill = Money::parse("19.99") * 3;  // 59.97
template <int Places>
class Decimal {
    static_assert(Places >= 0 && Places <= 18, "takt::Decimal has from 0 to 18 decimal places");

public:
    /// A signed integer of 128 bits.
    using Units = detail::Int128;

    /// The number of digits after the decimal point.
    static constexpr int places = Places;

    constexpr Decimal() = default;

    /// Converts implicitly from an integer.
    template <std::integral Whole>
    constexpr Decimal(Whole whole) : units_{whole * one} {}

    /// Returns the amount `units` / 10^Places.
    static constexpr Decimal from_units(Units units) {
        Decimal result;
        result.units_ = units;
        return result;
    }

    /// Parses text such as "-12.5" or "1e6". Throws if the value would have to be rounded.
    static Decimal parse(std::string_view text) {
        return from_units(detail::parse_decimal(text, Places));
    }

    /// Converts the shortest decimal text of a double, so that 0.1 is one tenth exactly, and rounds
    /// that. Throws if the number is not finite, or is too large.
    static Decimal from_double(double number, Rounding mode = Rounding::half_even) {
        return from_units(detail::decimal_from_double(number, Places, mode));
    }

    /// Returns the amount times 10^Places.
    [[nodiscard]] constexpr Units units() const { return units_; }

    /// Converts to a double, for statistics and display. The result may be rounded.
    [[nodiscard]] constexpr double to_double() const {
        return static_cast<double>(units_) / static_cast<double>(one);
    }

    /// Converts the amount to a decimal with `Other` places.
    template <int Other>
    [[nodiscard]] Decimal<Other> rounded(Rounding mode = Rounding::half_even) const {
        return Decimal<Other>::from_units(
            detail::multiply_divide(units_, detail::power_of_ten(Other), one, mode));
    }

    /// Rounds the amount to `kept` places, which must not be negative, and keeps its type.
    [[nodiscard]] Decimal round_to(int kept, Rounding mode = Rounding::half_even) const {
        return from_units(detail::round_decimal(units_, Places, kept, mode));
    }

    /// Like `*` and `/`, with a choice of rounding.
    ///
    ///     Money{200}.divided_by(3, takt::Rounding::down);  // 66.66, so three shares fit in 200
    [[nodiscard]] Decimal times(Decimal factor, Rounding mode) const {
        return from_units(detail::multiply_divide(units_, factor.units_, one, mode));
    }
    [[nodiscard]] Decimal divided_by(Decimal divisor, Rounding mode) const {
        return from_units(detail::multiply_divide(units_, one, divisor.units_, mode));
    }

    /// The arithmetic operators throw on overflow.
    friend constexpr Decimal operator+(Decimal a, Decimal b) {
        if (__builtin_add_overflow(a.units_, b.units_, &a.units_)) {
            detail::decimal_overflow();
        }
        return a;
    }
    friend constexpr Decimal operator-(Decimal a, Decimal b) {
        if (__builtin_sub_overflow(a.units_, b.units_, &a.units_)) {
            detail::decimal_overflow();
        }
        return a;
    }
    friend Decimal operator*(Decimal a, Decimal b) {
        return from_units(detail::multiply_divide(a.units_, b.units_, one));
    }
    template <std::integral Whole>
    friend constexpr Decimal operator*(Decimal a, Whole factor) {
        if (__builtin_mul_overflow(a.units_, detail::Int128{factor}, &a.units_)) {
            detail::decimal_overflow();
        }
        return a;
    }
    friend Decimal operator/(Decimal a, Decimal b) {
        return from_units(detail::multiply_divide(a.units_, one, b.units_));
    }
    constexpr Decimal operator-() const { return Decimal{} - *this; }

    constexpr Decimal& operator+=(Decimal other) { return *this = *this + other; }
    constexpr Decimal& operator-=(Decimal other) { return *this = *this - other; }
    Decimal& operator*=(Decimal other) { return *this = *this * other; }
    Decimal& operator/=(Decimal other) { return *this = *this / other; }

    friend constexpr auto operator<=>(Decimal, Decimal) = default;

    /// Prints as `to_string` does.
    friend std::ostream& operator<<(std::ostream& out, Decimal value) {
        return detail::print_decimal(out, value.units_, Places);
    }

private:
    static constexpr detail::Int128 one = detail::power_of_ten(Places);

    detail::Int128 units_ = 0;
};

/// Returns the exact amount, without trailing zeros: "12.5", "-3".
template <int Places>
std::string to_string(Decimal<Places> value) {
    return detail::format_decimal(value.units(), Places);
}

}  // namespace takt
