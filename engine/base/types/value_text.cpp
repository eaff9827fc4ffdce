// Single values to and from text.

#include "base/numeric/numeral.hpp"
#include "base/types/numbers.hpp"

#include <takt/error.hpp>
#include <takt/json.hpp>
#include <takt/text.hpp>
#include <takt/value.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <ostream>

namespace takt {
namespace {

using detail::TypeInfo;

[[noreturn]] void out_of_range(std::string_view text, const TypeInfo& type) {
    throw Error{in_quotes(text) + " is out of range for " + type.name};
}

bool parse_bool(std::string_view text) {
    const std::string word = ascii_lower(text);
    if (word == "true" || word == "yes" || word == "1") {
        return true;
    }
    if (word == "false" || word == "no" || word == "0") {
        return false;
    }
    throw Error{in_quotes(text) + " is neither true nor false"};
}

void parse_integer(std::string_view text, const TypeInfo& type, void* to) {
    const auto number = detail::Numeral::parse(text);
    if (!number.fits_places(0)) {
        throw Error{in_quotes(text) + " is not a whole number"};
    }
    const auto whole = number.scaled(0);
    if (!whole || !detail::store_units(type.kind, to, *whole)) {
        out_of_range(text, type);
    }
}

/// Returns the float nearest to `text`, which has been parsed as `number`.
template <class Float>
Float nearest_float([[maybe_unused]] std::string_view text, const detail::Numeral& number) {
    // libc++ has no from_chars for floats before version 20. Where from_chars exists, the fallback
    // below handles only a leading plus sign and values at the ends of the range.
#ifdef __cpp_lib_to_chars
    if (Float value = 0;
        std::from_chars(text.data(), text.data() + text.size(), value).ec == std::errc{}) {
        return value;
    }
#endif
    // Without a decimal point, the text parses the same in every locale.
    std::string plain = number.negative ? "-0" : "0";
    plain.append(number.digits.before_point).append(number.digits.after_point);
    plain += 'e' + std::to_string(number.exponent);
    if constexpr (std::is_same_v<Float, float>) {
        return std::strtof(plain.c_str(), nullptr);
    } else {
        return std::strtod(plain.c_str(), nullptr);
    }
}

template <class Float>
void parse_float(std::string_view text, const TypeInfo& type, void* to) {
    const auto number = detail::Numeral::parse(text);
    const auto value = nearest_float<Float>(text, number);
    if (std::isinf(value) || (value == 0 && number.digits.size() != 0)) {
        out_of_range(text, type);
    }
    std::memcpy(to, &value, sizeof value);
}

void parse_enumerator(std::string_view text, const TypeInfo& type, void* to) {
    auto found = std::ranges::find(type.members, text, &detail::Member::name);
    if (found == type.members.end()) {
        const std::string word = ascii_lower(text);
        const auto same_but_case = [&](const detail::Member& member) {
            return member.name.size() == word.size() && ascii_lower(member.name) == word;
        };
        if (std::ranges::count_if(type.members, same_but_case) == 1) {
            found = std::ranges::find_if(type.members, same_but_case);
        }
    }
    const detail::Member& member =
        found != type.members.end() ? *found : detail::member_named(type, text);
    std::memcpy(to, &member.value, type.size);
}

template <class Float>
std::string format_float(Float value) {
    if (std::isnan(value)) {
        return "nan";
    }
    std::array<char, 32> text{};
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

std::string format_enumerator(const TypeInfo& type, const void* value) {
    const detail::Int128 number = detail::load_units(type.element->kind, value);
    const auto member =
        std::ranges::find(type.members, static_cast<std::int64_t>(number), &detail::Member::value);
    return member == type.members.end() ? detail::format_decimal(number, 0) : member->name;
}

}  // namespace

void ValueRef::parse(std::string_view text) const {
    const TypeInfo& type = info();
    switch (type.kind) {
        case Kind::boolean:
            as<bool>() = parse_bool(text);
            break;
        case Kind::f32:
            parse_float<float>(text, type, data());
            break;
        case Kind::f64:
            parse_float<double>(text, type, data());
            break;
        case Kind::fixed:
            as<Fixed>() = Fixed::parse(text);
            break;
        case Kind::decimal:
            detail::store_units(type.kind, data(), detail::parse_decimal(text, type.places));
            break;
        case Kind::string:
            as<std::string>() = text;
            break;
        case Kind::enumeration:
            parse_enumerator(text, type, data());
            break;
        default:
            if (!is_integer(type.kind)) {
                throw Error{"a value of type " + type.name + " cannot be read from plain text"};
            }
            parse_integer(text, type, data());
    }
}

std::string to_string(ValueView value) {
    if (!value) {
        return {};
    }
    const TypeInfo& type = detail::info_of(value);
    switch (type.kind) {
        case Kind::boolean:
            return value.as<bool>() ? "true" : "false";
        case Kind::f32:
            return format_float(value.as<float>());
        case Kind::f64:
            return format_float(value.as<double>());
        case Kind::fixed:
            return to_string(value.as<Fixed>());
        case Kind::entity:
            return to_string(value.as<Entity>());
        case Kind::string:
            return value.as<std::string>();
        case Kind::enumeration:
            return format_enumerator(type, value.data());
        default:
            if (is_number(type.kind)) {
                return detail::format_decimal(detail::load_units(type.kind, value.data()),
                                              type.places);
            }
            return to_json(value);
    }
}

std::string to_string(Entity entity) {
    if (!entity) {
        return "none";
    }
    if (detail::is_provisional(entity)) {
        return "a provisional entity";
    }
    std::string text = '#' + std::to_string(entity.index);
    return entity.generation == 0 ? text : text + '.' + std::to_string(entity.generation);
}

std::ostream& operator<<(std::ostream& out, Entity entity) {
    return out << to_string(entity);
}

}  // namespace takt
