#include "base/numeric/numeral.hpp"

#include <takt/error.hpp>
#include <takt/text.hpp>

#include <algorithm>
#include <array>

namespace takt::detail {
namespace {

/// Every power of ten that fits in 128 bits.
constexpr auto powers_of_ten = [] {
    std::array<UInt128, 39> powers{1};
    for (std::size_t i = 1; i != powers.size(); ++i) {
        powers[i] = powers[i - 1] * 10;
    }
    return powers;
}();

bool take(std::string_view& text, char letter) {
    if (text.empty() || text.front() != letter) {
        return false;
    }
    text.remove_prefix(1);
    return true;
}

/// Consumes an optional sign, and returns whether it was a minus.
bool take_sign(std::string_view& text) {
    return !take(text, '+') && take(text, '-');
}

std::string_view take_digits(std::string_view& text) {
    std::size_t count = 0;
    while (count < text.size() && text[count] >= '0' && text[count] <= '9') {
        ++count;
    }
    const std::string_view digits{text.data(), count};
    text.remove_prefix(count);
    return digits;
}

void take_leading_zeros(std::string_view& digits) {
    while (take(digits, '0')) {
    }
}

/// Removes trailing zeros, and returns how many there were.
std::int64_t take_trailing_zeros(std::string_view& digits) {
    std::int64_t count = 0;
    for (; !digits.empty() && digits.back() == '0'; ++count) {
        digits.remove_suffix(1);
    }
    return count;
}

}  // namespace

Numeral Numeral::parse(std::string_view text) {
    std::string_view rest = text;
    const bool negative = take_sign(rest);
    std::string_view whole = take_digits(rest);
    std::string_view fraction = take(rest, '.') ? take_digits(rest) : std::string_view{};
    std::int64_t exponent = -static_cast<std::int64_t>(fraction.size());
    bool valid = !whole.empty() || !fraction.empty();
    if (take(rest, 'e') || take(rest, 'E')) {
        const bool downwards = take_sign(rest);
        const std::string_view digits = take_digits(rest);
        std::int64_t shift = 0;
        for (const char digit : digits) {
            shift = std::min<std::int64_t>(shift * 10 + (digit - '0'), INT32_MAX);
        }
        exponent += downwards ? -shift : shift;
        valid = valid && !digits.empty();
    }
    if (!valid || !rest.empty()) {
        throw Error{in_quotes(text) + " is not a number"};
    }
    take_leading_zeros(whole);
    exponent += take_trailing_zeros(fraction);
    if (whole.empty()) {
        take_leading_zeros(fraction);
    } else if (fraction.empty()) {
        exponent += take_trailing_zeros(whole);
    }
    return {negative, {whole, fraction}, whole.empty() && fraction.empty() ? 0 : exponent};
}

std::optional<Int128> Numeral::scaled(int places) const {
    constexpr auto largest = ~UInt128{0} >> 1U;
    constexpr std::size_t digits_in_64_bits = 19;
    const std::size_t narrow = std::min(digits.size(), digits_in_64_bits);
    std::uint64_t leading = 0;
    for (std::size_t i = 0; i != narrow; ++i) {
        leading = leading * 10 + static_cast<unsigned>(digits[i] - '0');
    }
    UInt128 magnitude = leading;
    for (std::size_t i = narrow; i != digits.size(); ++i) {
        if (magnitude > largest / 10) {
            return std::nullopt;
        }
        magnitude = magnitude * 10 + static_cast<unsigned>(digits[i] - '0');
    }
    const auto zeros = static_cast<std::uint64_t>(exponent + places);
    if (zeros >= powers_of_ten.size() ||
        __builtin_mul_overflow(magnitude, powers_of_ten[static_cast<std::size_t>(zeros)],
                               &magnitude) ||
        magnitude > largest + (negative ? 1 : 0)) {
        return std::nullopt;
    }
    return static_cast<Int128>(negative ? -magnitude : magnitude);
}

}  // namespace takt::detail
