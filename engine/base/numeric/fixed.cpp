#include <takt/fixed.hpp>
#include <takt/value.hpp>

#include "base/numeric/numeral.hpp"

#include <takt/decimal.hpp>
#include <takt/error.hpp>
#include <takt/text.hpp>

#include <cmath>
#include <ostream>

namespace takt {
namespace {

constexpr Int128 one = Int128{1} << Fixed::fraction_bits;
constexpr std::string_view fixed_range = "Fixed holds -2147483648 to just under 2147483648";

}  // namespace

void Fixed::overflow() {
    throw Error{"overflow: " + std::string{fixed_range}};
}

Fixed Fixed::divide(Fixed a, Fixed b) {
    return from_raw(narrow(detail::multiply_divide(a.raw_, one, b.raw_)));
}

Fixed Fixed::from_double(double value) {
    const double raw = std::nearbyint(value * 0x1p32);
    if (std::isnan(raw) || raw < -0x1p63 || raw >= 0x1p63) {
        overflow();
    }
    return from_raw(static_cast<std::int64_t>(raw));
}

Fixed Fixed::parse(std::string_view text) {
    const detail::Numeral number = detail::Numeral::parse(text);
    const auto count = static_cast<std::int64_t>(number.digits.size());
    const std::int64_t whole_digits = count + number.exponent;
    const auto digit = [&](std::int64_t i) {
        return i >= 0 && i < count ? number.digits[static_cast<std::size_t>(i)] - '0' : 0;
    };
    constexpr std::int64_t most_digits = 11;
    if (whole_digits < -most_digits) {
        return {};
    }
    Int128 whole = 0;
    for (std::int64_t i = 0; i < std::min(whole_digits, most_digits); ++i) {
        whole = whole * 10 + digit(i);
    }
    // Long multiplication of the fraction by 2^33, last digit first: 32 bits and a rounding bit.
    Int128 halves = 0;
    bool inexact = false;
    for (std::int64_t i = count - 1; i >= whole_digits; --i) {
        halves += digit(i) * one * 2;
        inexact = inexact || halves % 10 != 0;
        halves /= 10;
    }
    const bool round_up = halves % 2 != 0 && (inexact || halves % 4 == 3);
    const Int128 magnitude = whole * one + halves / 2 + (round_up ? 1 : 0);
    const Int128 raw = number.negative ? -magnitude : magnitude;
    if (raw < INT64_MIN || raw > INT64_MAX) {
        throw Error{in_quotes(text) + " is out of range: " + std::string{fixed_range}};
    }
    return from_raw(static_cast<std::int64_t>(raw));
}

std::string to_string(Fixed value) {
    // The loop ends by ten places, since 10^-10 is finer than 2^-32.
    for (int places = 0;; ++places) {
        const Int128 scale = detail::power_of_ten(places);
        const Int128 units = detail::multiply_divide(value.raw(), scale, one);
        if (detail::multiply_divide(units, one, scale) == value.raw()) {
            return detail::format_decimal(units, places);
        }
    }
}

std::ostream& operator<<(std::ostream& out, Fixed value) {
    return out << to_string(value);
}

}  // namespace takt
