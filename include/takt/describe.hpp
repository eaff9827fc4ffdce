#pragma once

#include <takt/detail/describe.hpp>

/// Describes a component, resource, table, action, operation or event. Write it in the type's
/// namespace and list every field: a missing or repeated field is a compile error. A field written
/// as `(member, "name")` has that name in files.
///
///     struct Purse { std::int64_t coins; };
///     TAKT_DESCRIBE(Purse, coins)
#define TAKT_DESCRIBE(Type, ...) TAKT_DESCRIBE_AS(Type, #Type __VA_OPT__(, ) __VA_ARGS__)

/// Like `TAKT_DESCRIBE`, but the type is called `name` in files, reports and the hash.
///
///     TAKT_DESCRIBE_AS(Purse, "Wallet", (coins, "balance"))
#define TAKT_DESCRIBE_AS(Type, name, ...)                                                 \
    [[maybe_unused]] constexpr auto takt_describe(::takt::detail::Tag<Type> /*unused*/) { \
        using TaktSelf [[maybe_unused]] = Type;                                           \
        constexpr auto takt_description = ::takt::detail::describe_record(                \
            __FILE__, name TAKT_DETAIL_EACH(TAKT_DETAIL_FIELD, __VA_ARGS__));             \
        static_assert(takt_description.distinct(),                                        \
                      "TAKT_DESCRIBE(" #Type ") names a field twice");                    \
        static_assert(!::takt::detail::has_more_fields<Type, takt_description.count>,     \
                      "TAKT_DESCRIBE(" #Type ") leaves out a field: list them all");      \
        __VA_OPT__([[maybe_unused]] const auto takt_count_fields = [](Type& takt_value) { \
            [[maybe_unused]] auto& [TAKT_DETAIL_BINDINGS(__VA_ARGS__)] = takt_value;      \
        };)                                                                               \
        return takt_description;                                                          \
    }

/// Describes an enumeration, so that fields can hold it and files can name its values.
///
///     enum class Suit { clubs, hearts };
///     TAKT_DESCRIBE_ENUM(Suit, clubs, hearts)
#define TAKT_DESCRIBE_ENUM(Type, ...)                                                     \
    [[maybe_unused]] constexpr auto takt_describe(::takt::detail::Tag<Type> /*unused*/) { \
        using TaktSelf = Type;                                                            \
        constexpr auto takt_description = ::takt::detail::describe_record(                \
            __FILE__, #Type TAKT_DETAIL_EACH(TAKT_DETAIL_ENUMERATOR, __VA_ARGS__));       \
        static_assert(takt_description.distinct(),                                        \
                      "TAKT_DESCRIBE_ENUM(" #Type ") names a value twice");               \
        return takt_description;                                                          \
    }
