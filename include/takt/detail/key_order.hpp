#pragma once

// Compiles the order of a table's keys, which is otherwise read from their description at each
// step.

#include <takt/detail/describe.hpp>
#include <takt/entity.hpp>

#include <bit>
#include <string>

namespace takt::detail {

template <class Field, class Owner>
Field field_type(Field Owner::*);

template <class T>
constexpr bool is_simple_key();

template <auto... Field>
constexpr bool has_simple_fields(const Description<Field...>& /*unused*/) {
    return (is_simple_key<decltype(field_type(Field))>() && ...);
}

/// Whole and exact numbers, enumerations, handles and strings, and records of them.
template <class T>
constexpr bool is_simple_key() {
    if constexpr (Described<T> && std::is_class_v<T>) {
        return has_simple_fields(takt_describe(Tag<T>{}));
    } else {
        return std::is_integral_v<T> || std::is_enum_v<T> || std::is_same_v<T, Entity> ||
               std::is_same_v<T, std::string> || requires {
            T::places;
        }
        || requires {
            T::fraction_bits;
        };
    }
}

/// Below zero if `a` comes first, and zero if they are equal.
template <class T>
int order_of_keys(const T& a, const T& b);

template <class T, auto... Field>
int order_of_fields(const T& a, const T& b, const Description<Field...>* /*unused*/) {
    int order = 0;
    static_cast<void>((((order = order_of_keys(a.*Field, b.*Field)) == 0) && ...));
    return order;
}

// Which way a search turns cannot be predicted, so the sign is worked out without a branch.
template <class T>
int order_of_keys(const T& a, const T& b) {
    if constexpr (Described<T> && std::is_class_v<T>) {
        using Fields = decltype(takt_describe(Tag<T>{}));
        return order_of_fields(a, b, static_cast<const Fields*>(nullptr));
    } else if constexpr (std::is_same_v<T, std::string>) {
        return a.compare(b);
    } else if constexpr (std::is_same_v<T, Entity>) {
        return order_of_keys(std::rotl(bits_of(a), 32), std::rotl(bits_of(b), 32));
    } else if constexpr (requires { T::places; }) {
        return order_of_keys(a.units(), b.units());
    } else if constexpr (std::is_enum_v<T>) {
        using Whole = std::underlying_type_t<T>;
        return order_of_keys(static_cast<Whole>(a), static_cast<Whole>(b));
    } else {
        return int{a > b} - int{a < b};
    }
}

}  // namespace takt::detail
