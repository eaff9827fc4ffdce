#include "input/number_text.hpp"

#include "input/unicode.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace takt::detail {
namespace {

bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

bool all_digits(std::string_view text) {
    return std::ranges::all_of(text, is_digit);
}

/// Swaps typographic signs and spaces for those on a keyboard.
std::string typed(std::string_view text) {
    if (is_ascii(text)) {
        return std::string{text};
    }
    constexpr std::array<std::pair<std::string_view, const char*>, 5> twins{
        {{"\u2212", "-"}, {"\u00A0", " "}, {"\u202F", " "}, {"\u2009", " "}, {"\u2019", "'"}}};
    std::string swapped;
    while (!text.empty()) {
        const auto* twin = std::ranges::find_if(
            twins, [&](const auto& each) { return text.starts_with(each.first); });
        swapped += twin == twins.end() ? text.substr(0, 1) : twin->second;
        text.remove_prefix(twin == twins.end() ? 1 : twin->first.size());
    }
    return swapped;
}

/// Takes the sign off `text`, and tells whether it was negative.
bool take_sign(std::string_view& text) {
    if (text.size() > 2 && text.starts_with('(') && text.ends_with(')')) {
        text = text.substr(1, text.size() - 2);
        return true;
    }
    if (text.starts_with('-') || text.starts_with('+')) {
        return std::exchange(text, text.substr(1)).front() == '-';
    }
    if (text.ends_with('-')) {
        text.remove_suffix(1);
        return true;
    }
    return false;
}

/// Whether `whole` is grouped in threes, or in the Indian way (12,34,567), by one separator.
bool well_grouped(std::string_view whole, char separator) {
    const std::size_t first = whole.find(separator);
    if (first == 0 || first > 3 || whole.front() == '0' || !all_digits(whole.substr(0, first))) {
        return false;
    }
    std::size_t middle = 0;
    for (whole.remove_prefix(first + 1);; whole.remove_prefix(middle + 1)) {
        const std::string_view group = whole.substr(0, whole.find(separator));
        if (!all_digits(group) || group.size() == whole.size()) {
            return all_digits(group) && group.size() == 3;
        }
        middle = middle == 0 ? group.size() : middle;
        if (group.size() != middle || (middle != 3 && (middle != 2 || first == 3))) {
            return false;
        }
    }
}

std::optional<std::string> reading(bool negative, std::string_view mantissa,
                                   std::string_view exponent, char mark) {
    const std::size_t split = mantissa.find(mark);
    const std::string_view whole = mantissa.substr(0, split);
    const std::string_view fraction =
        split == std::string_view::npos ? "" : mantissa.substr(split + 1);
    if (!all_digits(fraction) || (whole.empty() && fraction.empty())) {
        return std::nullopt;
    }
    if (const auto* separator = std::ranges::find_if_not(whole, is_digit);
        separator != whole.end()) {
        const bool known = std::string_view{".,' "}.find(*separator) != std::string_view::npos;
        if (!known || !exponent.empty() || !well_grouped(whole, *separator)) {
            return std::nullopt;
        }
    }
    std::string plain = negative ? "-" : "";
    std::ranges::copy_if(whole, std::back_inserter(plain), is_digit);
    if (!fraction.empty()) {
        plain.append(".").append(fraction);
    }
    return plain.append(exponent);
}

}  // namespace

NumberReadings read_number(std::string_view text) {
    const std::string cleaned = typed(trimmed(text));
    std::string_view mantissa = cleaned;
    const bool negative = take_sign(mantissa);
    const auto* letter =
        std::ranges::find_if(mantissa, [](char c) { return c == 'e' || c == 'E'; });
    const std::string_view exponent{letter, mantissa.end()};
    mantissa.remove_suffix(exponent.size());
    if (!exponent.empty()) {
        std::string_view digits = exponent.substr(1);
        digits.remove_prefix(digits.starts_with('-') || digits.starts_with('+') ? 1 : 0);
        if (digits.empty() || !all_digits(digits)) {
            return {};
        }
    }
    return {reading(negative, mantissa, exponent, '.'), reading(negative, mantissa, exponent, ',')};
}

}  // namespace takt::detail
