#include "numeric/numeral.hpp"

#include "text/words.hpp"

#include <takt/error.hpp>

#include <algorithm>

namespace takt::detail {
namespace {

bool take(std::string_view& text, std::string_view any_of) {
    if (text.empty() || any_of.find(text.front()) == std::string_view::npos) {
        return false;
    }
    text.remove_prefix(1);
    return true;
}

/// Takes a sign, if there is one, and tells whether it was a minus.
bool take_sign(std::string_view& text) {
    const bool negative = text.starts_with('-');
    take(text, "+-");
    return negative;
}

std::string_view take_digits(std::string_view& text) {
    std::size_t count = 0;
    while (count < text.size() && text[count] >= '0' && text[count] <= '9') {
        ++count;
    }
    const std::string_view digits = text.substr(0, count);
    text.remove_prefix(count);
    return digits;
}

}  // namespace

Numeral Numeral::parse(std::string_view text) {
    std::string_view rest = text;
    Numeral number;
    number.negative = take_sign(rest);
    number.digits = take_digits(rest);
    if (take(rest, ".")) {
        const std::string_view fraction = take_digits(rest);
        number.digits += fraction;
        number.exponent = -static_cast<std::int64_t>(fraction.size());
    }
    bool valid = !number.digits.empty();
    if (take(rest, "eE")) {
        const bool negative = take_sign(rest);
        const std::string_view digits = take_digits(rest);
        std::int64_t exponent = 0;
        for (const char digit : digits) {
            exponent = std::min<std::int64_t>(exponent * 10 + (digit - '0'), INT32_MAX);
        }
        number.exponent += negative ? -exponent : exponent;
        valid = valid && !digits.empty();
    }
    if (!valid || !rest.empty()) {
        throw Error{in_quotes(text) + " is not a number"};
    }
    number.digits.erase(0, number.digits.find_first_not_of('0'));
    while (number.digits.ends_with('0')) {
        number.digits.pop_back();
        ++number.exponent;
    }
    if (number.digits.empty()) {
        number.exponent = 0;
    }
    return number;
}

std::optional<Int128> Numeral::scaled(int places) const {
    const auto written = static_cast<std::int64_t>(digits.size());
    constexpr auto largest = ~UInt128{0} >> 1U;
    UInt128 magnitude = 0;
    for (std::int64_t i = 0; i < written + exponent + places; ++i) {
        if (magnitude > largest / 10) {
            return std::nullopt;
        }
        const char digit = i < written ? digits[static_cast<std::size_t>(i)] : '0';
        magnitude = magnitude * 10 + static_cast<unsigned>(digit - '0');
    }
    if (magnitude > largest + (negative ? 1 : 0)) {
        return std::nullopt;
    }
    return static_cast<Int128>(negative ? -magnitude : magnitude);
}

}  // namespace takt::detail
