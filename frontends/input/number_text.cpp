#include "input/number_text.hpp"

#include "input/unicode.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace takt::frontend {
namespace {

bool all_digits(std::string_view text) {
    return std::ranges::all_of(text, is_digit);
}

/// Replaces typographic minus signs, spaces and apostrophes with their ASCII equivalents.
std::string typed(std::string_view text) {
    constexpr std::array<std::pair<std::string_view, const char*>, 5> twins{
        {{"\u2212", "-"}, {"\u00A0", " "}, {"\u202F", " "}, {"\u2009", " "}, {"\u2019", "'"}}};
    std::string swapped;
    while (!text.empty()) {
        const auto twin = std::ranges::find_if(
            twins, [&](const auto& each) { return text.starts_with(each.first); });
        swapped += twin == twins.end() ? text.substr(0, 1) : twin->second;
        text.remove_prefix(twin == twins.end() ? 1 : twin->first.size());
    }
    return swapped;
}

/// Removes the sign from `text`, and returns whether it was negative.
bool take_sign(std::string_view& text) {
    if (text.empty()) {
        return false;
    }
    const char first = text.front();
    if (first == '(' && text.size() > 2 && text.back() == ')') {
        text = text.substr(1, text.size() - 2);
        return true;
    }
    if (first == '-' || first == '+') {
        text.remove_prefix(1);
        return first == '-';
    }
    if (text.back() == '-') {
        text.remove_suffix(1);
        return true;
    }
    return false;
}

/// `exponent` starts with its 'e' or 'E'.
bool is_exponent(std::string_view exponent) {
    std::string_view digits = exponent.substr(1);
    digits.remove_prefix(digits.starts_with('-') || digits.starts_with('+') ? 1 : 0);
    return !digits.empty() && all_digits(digits);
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

}  // namespace

bool is_plain_number(std::string_view text, std::optional<DecimalMark> chosen) {
    const char* const end = text.data() + text.size();
    const auto after_digits = [end](const char* place) {
        while (place != end && is_digit(*place)) {
            ++place;
        }
        return place;
    };
    const char* const whole = text.data() + (text.starts_with('-') ? 1 : 0);
    const char* const point = after_digits(whole);
    if (point == whole || point == end) {
        return point != whole;
    }
    if (*point != '.' || point + 1 == end || after_digits(point + 1) != end) {
        return false;
    }
    const bool may_be_grouped = end - point == 4 && point - whole <= 3 && *whole != '0';
    return chosen ? *chosen == DecimalMark::point : !may_be_grouped;
}

WrittenNumber::WrittenNumber(std::string_view text) {
    scan(trimmed(text));
    if (!follows_point_ && !follows_comma_ && !is_ascii(text)) {
        retyped_ = typed(trimmed(text));
        scan(retyped_);
    }
}

void WrittenNumber::scan(std::string_view text) {
    negative_ = take_sign(text);
    first_ = last_ = std::string_view::npos;
    std::size_t end = 0;
    for (; end != text.size(); ++end) {
        if (is_digit(text[end])) {
            continue;
        }
        if (text[end] == 'e' || text[end] == 'E') {
            break;
        }
        first_ = std::min(first_, end);
        last_ = end;
    }
    mantissa_ = {text.data(), end};
    exponent_ = {text.data() + end, text.size() - end};
    separator_ = last_ < end ? text[last_] : '\0';
    if (end != 0 && (exponent_.empty() || is_exponent(exponent_))) {
        follows_point_ = last_ >= end || can_have_mark('.');
        follows_comma_ = last_ >= end || can_have_mark(',');
    }
}

/// Whether `mark` can be the decimal mark. Requires a mantissa that contains a non-digit.
inline bool WrittenNumber::can_have_mark(char mark) const {
    const bool has_mark = separator_ == mark;
    if (has_mark && first_ == last_) {
        return mantissa_.size() > 1;
    }
    const std::size_t whole = has_mark ? last_ : mantissa_.size();
    const char group = mantissa_[first_];
    // The last group has three digits, which rules out most numbers at once.
    return whole > 4 && mantissa_[whole - 4] == group && group != mark && exponent_.empty() &&
           std::string_view{".,' "}.find(group) != std::string_view::npos &&
           well_grouped(mantissa_.substr(0, whole), group);
}

std::string WrittenNumber::plain(DecimalMark mark) const {
    const bool has_fraction =
        separator_ == (mark == DecimalMark::point ? '.' : ',') && last_ + 1 != mantissa_.size();
    std::string text;
    if (negative_) {
        text += '-';
    }
    for (std::size_t i = 0; i != mantissa_.size(); ++i) {
        if (is_digit(mantissa_[i])) {
            text += mantissa_[i];
        } else if (has_fraction && i == last_) {
            text += '.';
        }
    }
    if (!exponent_.empty()) {
        text += exponent_;
    }
    return text;
}

}  // namespace takt::frontend
