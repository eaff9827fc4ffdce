#include "server/match/exact_numbers.hpp"

#include <takt/value.hpp>

namespace takt::frontend {
namespace {

bool survives_a_double(std::string_view number) {
    constexpr std::size_t digits_that_always_do = 15;
    constexpr std::string_view largest_safe_integer = "9007199254740991";
    number.remove_prefix(number.starts_with('-') ? 1 : 0);
    if (number.find_first_of(".e") == std::string_view::npos) {
        return std::pair{number.size(), number} <=
               std::pair{largest_safe_integer.size(), largest_safe_integer};
    }
    if (number.size() <= digits_that_always_do || number.find('e') != std::string_view::npos) {
        return true;  // Only a float is written with an exponent.
    }
    Value nearest = Value::of(0.0);
    nearest.edit().parse(number);
    return to_string(nearest) == number;
}

}  // namespace

std::size_t length_of_string(std::string_view json) {
    std::size_t end = 1;
    while (end < json.size() && json[end] != '"') {
        end += json[end] == '\\' ? 2U : 1U;
    }
    return std::min(end + 1, json.size());
}

std::string with_numbers(NumberFormat numbers, std::string json) {
    if (numbers == NumberFormat::plain) {
        return json;
    }
    std::string result;
    result.reserve(json.size());
    for (std::string_view rest = json; !rest.empty();) {
        const bool is_number = rest[0] == '-' || (rest[0] >= '0' && rest[0] <= '9');
        const std::string_view token =
            rest.substr(0, is_number        ? rest.find_first_not_of("0123456789+-.e")
                           : rest[0] == '"' ? length_of_string(rest)
                                            : 1);
        const std::string_view quote = is_number && !survives_a_double(token) ? "\"" : "";
        result.append(quote).append(token).append(quote);
        rest.remove_prefix(token.size());
    }
    return result;
}

}  // namespace takt::frontend
