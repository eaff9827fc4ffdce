#include "input/currency.hpp"

#include "input/unicode.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>

namespace takt::frontend {
namespace {

/// Whether `word` is a currency sign (after up to three capitals, as in US$) or a common currency
/// code. Accepting any three capitals would mistake MIO for a currency.
bool is_currency(std::string_view word) {
    constexpr std::string_view codes =
        " AED ARS AUD BRL CAD CHF CLP CNY COP CZK DKK EUR GBP HKD HUF IDR ILS INR JPY KRW MXN MYR "
        "NGN"
        " NOK NZD PHP PLN RON RUB SAR SEK SGD THB TRY TWD UAH USD VND ZAR Fr. Ft Kč kr kr. lei R Rp"
        " Rs Rs. zł 円 元 ";
    const std::string_view sign = word.substr(std::min(
        {word.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ"), word.size(), std::size_t{3}}));
    utf8proc_int32_t point = 0;
    const bool is_one_letter =
        !sign.empty() && utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(sign.data()),
                                          std::ssize(sign), &point) == std::ssize(sign);
    return (is_one_letter && utf8proc_category(point) == UTF8PROC_CATEGORY_SC) ||
           (word.find(' ') == std::string_view::npos &&
            codes.find(' ' + std::string{word} + ' ') != std::string_view::npos);
}

/// Removes signs and brackets from both ends of the text beside a number, and returns them.
std::string take_signs(std::string_view& side) {
    constexpr std::array<std::string_view, 5> all{"-", "+", "(", ")", "\u2212"};
    std::string signs;
    for (std::size_t before = SIZE_MAX; before != side.size();) {
        before = (side = trimmed(side)).size();
        for (const std::string_view sign : all) {
            if (side.starts_with(sign) || side.ends_with(sign)) {
                side = side.substr(side.starts_with(sign) ? sign.size() : 0,
                                   side.size() - sign.size());
                signs += sign;
            }
        }
    }
    return signs;
}

}  // namespace

std::optional<CurrencyAmount> split_currency(std::string_view text) {
    constexpr std::string_view digits = "0123456789";
    std::size_t first = std::min(text.find_first_of(digits), text.size());
    const std::size_t end = first == text.size() ? first : text.find_last_of(digits) + 1;
    // The point of "Fr.5" belongs to the currency, and that of "$.50" to the number.
    if (first != 0 && first != end && (text[first - 1] == '.' || text[first - 1] == ',') &&
        !is_currency(trimmed(text.substr(0, first)))) {
        --first;
    }
    std::string_view before = text.substr(0, first);
    std::string_view after = text.substr(end);
    const std::string leading = take_signs(before);
    const std::string trailing = take_signs(after);
    const std::string_view currency = before.empty() ? after : before;
    if (before.empty() == after.empty() || !is_currency(currency) ||
        (first == end && leading != "-")) {
        return std::nullopt;
    }
    return CurrencyAmount{
        first == end ? "0" : leading + std::string{text.substr(first, end - first)} + trailing,
        std::string{currency}};
}

}  // namespace takt::frontend
