#pragma once

// Turns the typed arguments of an UpdateSet's functions into the fields of an UpdateRecord.

#include <takt/detail/proposal_buffer.hpp>
#include <takt/table.hpp>

#include <limits>
#include <optional>
#include <utility>

namespace takt::detail {

template <class P>
concept Place = std::is_same_v<P, Entity> || std::is_same_v<P, IfAlive> ||
    std::is_same_v<P, ResourcePlace> || is_instance<P, TableRow>;

/// A place that is stored in a column: a component or a resource.
template <class P>
concept InColumn = !is_instance<P, TableRow>;

/// The parameter type with which a place is passed to a function that is not inlined.
template <class P>
using Passed = std::conditional_t<InColumn<P>, P, const P&>;

/// Returns the entity of a place. A resource is stored at index 0.
template <InColumn P>
Entity entity_of(P place) {
    if constexpr (std::is_same_v<P, Entity>) {
        return place;
    } else if constexpr (std::is_same_v<P, IfAlive>) {
        return place.entity;
    } else {
        return {0, 0};
    }
}

template <class P, class T>
struct RowAt {
    static_assert(!std::is_void_v<T>, "name the row's type, as in set.remove<Purse>(entity)");
    static_assert(std::is_void_v<T> || (Described<T> && std::is_class_v<T> && !TableType<T>),
                  "a component or resource is a struct with TAKT_DESCRIBE in its namespace");
    using Row = T;
    using Stored = T;
};

template <class Table, class T>
struct RowAt<TableRow<Table>, T> {
    using Row = typename Table::Mapped;
    using Stored = Table;
};

/// The type of the row at a place: a table's value type, or otherwise the caller's `T`.
template <class P, class T>
using RowType = typename RowAt<P, T>::Row;

/// The row type that a place implies, so that a table's value can be written in braces.
template <class P>
struct Implied {
    using Row = void;
};
template <class Table>
struct Implied<TableRow<Table>> {
    using Row = typename Table::Mapped;
};

template <class T>
concept Whole = std::is_integral_v<T> && !std::is_same_v<T, bool>;

template <class T>
concept Number =
    Whole<T> || std::is_floating_point_v<T> || std::is_same_v<T, Fixed> || is_decimal<T>;

/// Returns the built-in number that `number` is stored as.
template <class T>
auto raw_number(T number) {
    if constexpr (is_decimal<T>) {
        return number.units();
    } else if constexpr (std::is_same_v<T, Fixed>) {
        return std::bit_cast<std::int64_t>(number);
    } else {
        return number;
    }
}

template <class To, class From>
std::optional<To> fit_decimal(From value) {
    if constexpr (From::places > To::places) {
        constexpr Int128 factor = power_of_ten(From::places - To::places);
        if (value.units() % factor != 0) {
            return std::nullopt;
        }
        return To::from_units(value.units() / factor);
    } else {
        constexpr Int128 factor = power_of_ten(To::places - From::places);
        constexpr Int128 most = static_cast<Int128>(~UInt128{0} >> 1U) / factor;
        if (value.units() > most || value.units() < -most) {
            return std::nullopt;
        }
        return To::from_units(value.units() * factor);
    }
}

/// Converts `value` to `To`. Returns nullopt if an exact number would change or a float overflow.
template <class To, class From>
std::optional<To> fit(const From& value) {
    if constexpr (std::is_same_v<To, From>) {
        return value;
    } else if constexpr (Whole<From> && (Whole<To> || std::is_same_v<To, Fixed>)) {
        using Range = std::conditional_t<Whole<To>, To, std::int32_t>;
        return std::in_range<Range>(value) ? std::optional<To>{static_cast<Range>(value)}
                                           : std::nullopt;
    } else if constexpr (is_instance<To, std::optional> && Number<From>) {
        const auto inner = fit<typename To::value_type>(value);
        return inner ? std::optional<To>{std::in_place, inner} : std::nullopt;
    } else if constexpr (is_decimal<To> && is_decimal<From>) {
        return fit_decimal<To>(value);
    } else if constexpr (std::is_floating_point_v<To> && std::is_arithmetic_v<From>) {
        const auto wide = static_cast<double>(value);
        const bool fits =
            !__builtin_isfinite(wide) || __builtin_fabs(wide) <= std::numeric_limits<To>::max();
        return fits ? std::optional<To>{static_cast<To>(value)} : std::nullopt;
    } else {
        static_assert(!(std::is_floating_point_v<From> && Number<To>),
                      "a float cannot go into an exact field: round it yourself, on purpose");
        constexpr bool text =
            std::is_same_v<To, std::string> && std::is_same_v<From, std::string_view>;
        constexpr bool narrows = std::is_same_v<To, bool> || is_instance<From, std::optional>;
        static_assert(text || (std::is_convertible_v<const From&, To> && !narrows) ||
                          std::is_floating_point_v<From>,
                      "this value does not convert to the type of the row or field");
        return std::optional<To>{std::in_place, value};
    }
}

template <Place P>
constexpr UpdateMode mode_for(Kind number) {
    UpdateMode mode{};
    mode.role = is_instance<P, TableRow>           ? Role::table
                : std::is_same_v<P, ResourcePlace> ? Role::resource
                                                   : Role::component;
    mode.if_alive = std::is_same_v<P, IfAlive>;
    mode.set_number(number);
    return mode;
}

/// Returns the `Kind` of `T`, which must be a number that `add` and `subtract` can change.
template <class T>
constexpr Kind number_kind() {
    static_assert(Number<T>,
                  "add and subtract need an integer, float, Fixed or Decimal: use set instead");
    if constexpr (is_decimal<T> || !Number<T>) {
        return Kind::decimal;
    } else {
        return built_in_kind<T>();
    }
}

/// Stores the target of `update`. A table's key is copied to `arena`, unless `arena` is null.
template <Place P>
[[gnu::always_inline]] inline void locate(UpdateRecord& update, const P& place, Arena* arena) {
    if constexpr (InColumn<P>) {
        update.entity_bits = bits_of(entity_of(place));
    } else {
        using Key = decltype(place.key);
        update.key = arena != nullptr ? arena->keep(place.key) : const_cast<Key*>(&place.key);
    }
}

}  // namespace takt::detail
