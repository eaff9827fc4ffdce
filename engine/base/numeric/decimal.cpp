#include <takt/decimal.hpp>

#include "base/numeric/numeral.hpp"

#include <takt/error.hpp>
#include <takt/text.hpp>

#include <boost/multiprecision/cpp_int.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <ostream>

namespace takt::detail {
namespace {

UInt128 magnitude_of(Int128 value) {
    return value < 0 ? -static_cast<UInt128>(value) : static_cast<UInt128>(value);
}

/// Divides magnitudes. `mode` is never `floor` or `ceiling`, which depend on the sign.
template <class Unsigned>
UInt128 divide_rounded(const Unsigned& dividend, const Unsigned& divisor, Rounding mode,
                       UInt128 largest) {
    Unsigned quotient = dividend / divisor;
    const Unsigned twice_remainder = (dividend - quotient * divisor) * 2U;
    const bool tie_goes_up = mode == Rounding::half_up || (quotient & 1U) != 0;
    if (mode == Rounding::up
            ? twice_remainder != 0
            : mode != Rounding::down &&
                  (twice_remainder > divisor || (twice_remainder == divisor && tie_goes_up))) {
        ++quotient;
    }
    if (quotient > largest) {
        decimal_overflow();
    }
    return static_cast<UInt128>(quotient);
}

}  // namespace

void decimal_overflow() {
    throw Error{"Decimal overflow: the result has more than 38 digits"};
}

Int128 multiply_divide(Int128 a, Int128 b, Int128 divisor, Rounding mode) {
    if (divisor == 0) {
        throw Error{"division by zero"};
    }
    const bool negative = ((a < 0) != (b < 0)) != (divisor < 0);
    const UInt128 largest = (~UInt128{0} >> 1U) + (negative ? 1 : 0);
    if (mode == Rounding::floor || mode == Rounding::ceiling) {
        mode = (mode == Rounding::floor) == negative ? Rounding::up : Rounding::down;
    }
    UInt128 result = 0;
    if (!__builtin_mul_overflow(magnitude_of(a), magnitude_of(b), &result)) {
        result = divide_rounded(result, magnitude_of(divisor), mode, largest);
    } else {
        using Wide = boost::multiprecision::uint256_t;
        result = divide_rounded<Wide>(Wide{magnitude_of(a)} * Wide{magnitude_of(b)},
                                      Wide{magnitude_of(divisor)}, mode, largest);
    }
    return static_cast<Int128>(negative ? -result : result);
}

Int128 round_decimal(Int128 units, int places, int kept, Rounding mode) {
    if (kept < 0) {
        throw Error{"a decimal cannot be rounded to fewer than 0 places"};
    }
    const Int128 step = power_of_ten(places - kept);
    return multiply_divide(multiply_divide(units, 1, step, mode), step, 1);
}

Int128 decimal_from_double(double number, int places, Rounding mode) {
    if (!std::isfinite(number)) {
        throw Error{"a decimal cannot be infinite or NaN"};
    }
    std::array<char, 32> buffer{};
    const std::string_view text{
        buffer.data(),
        std::to_chars(buffer.data(), &buffer.back(), number, std::chars_format::scientific).ptr};
    const Numeral numeral = Numeral::parse(text);
    if (numeral.fits_places(places)) {
        return parse_decimal(text, places);
    }
    // A double has at most 17 digits, so every divisor above 10^18 rounds them alike.
    const auto exponent = static_cast<int>(numeral.exponent);
    return multiply_divide(numeral.scaled(-exponent).value_or(0), 1,
                           power_of_ten(std::min(-exponent - places, 19)), mode);
}

Int128 parse_decimal(std::string_view text, int places) {
    const Numeral number = Numeral::parse(text);
    if (!number.fits_places(places)) {
        throw Error{in_quotes(text) + " has more than " + std::to_string(places) +
                    " decimal places: round it first"};
    }
    const std::optional<Int128> units = number.scaled(places);
    if (!units) {
        throw Error{in_quotes(text) + " is too large: the limit is " + std::to_string(38 - places) +
                    " digits before the point"};
    }
    return *units;
}

std::string format_decimal(Int128 units, int places) {
    std::string text;
    UInt128 rest = magnitude_of(units);
    for (int position = 0; rest != 0 || position <= places; ++position, rest /= 10) {
        if (position == places && !text.empty()) {
            text += '.';
        }
        if (rest % 10 != 0 || !text.empty() || position >= places) {
            text += static_cast<char>('0' + rest % 10);
        }
    }
    if (units < 0) {
        text += '-';
    }
    std::ranges::reverse(text);
    return text;
}

std::ostream& print_decimal(std::ostream& out, Int128 units, int places) {
    return out << format_decimal(units, places);
}

}  // namespace takt::detail
