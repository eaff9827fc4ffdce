#include <takt/decimal.hpp>

#include "base/numeric/numeral.hpp"

#include <takt/error.hpp>
#include <takt/text.hpp>

#include <boost/multiprecision/cpp_int.hpp>

#include <algorithm>
#include <ostream>

namespace takt::detail {
namespace {

UInt128 magnitude_of(Int128 value) {
    return value < 0 ? -static_cast<UInt128>(value) : static_cast<UInt128>(value);
}

template <class Unsigned>
UInt128 divide_to_even(const Unsigned& dividend, const Unsigned& divisor, UInt128 largest) {
    Unsigned quotient = dividend / divisor;
    const Unsigned twice_remainder = (dividend - quotient * divisor) * 2U;
    if (twice_remainder > divisor || (twice_remainder == divisor && (quotient & 1U) != 0)) {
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

Int128 multiply_divide(Int128 a, Int128 b, Int128 divisor) {
    if (divisor == 0) {
        throw Error{"division by zero"};
    }
    const bool negative = ((a < 0) != (b < 0)) != (divisor < 0);
    const UInt128 largest = (~UInt128{0} >> 1U) + (negative ? 1 : 0);
    UInt128 result = 0;
    if (!__builtin_mul_overflow(magnitude_of(a), magnitude_of(b), &result)) {
        result = divide_to_even(result, magnitude_of(divisor), largest);
    } else {
        using Wide = boost::multiprecision::uint256_t;
        result = divide_to_even<Wide>(Wide{magnitude_of(a)} * Wide{magnitude_of(b)},
                                      Wide{magnitude_of(divisor)}, largest);
    }
    return static_cast<Int128>(negative ? -result : result);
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
