#pragma once

// What TAKT_DESCRIBE expands to: a constexpr function, found by argument-dependent lookup, that
// returns the names and member pointers.

#include <array>
#include <cstddef>
#include <string_view>
#include <type_traits>
#include <utility>

namespace takt::detail {

template <class T>
struct Tag {};

template <class T>
concept Described = requires {
    takt_describe(Tag<T>{});
};

/// A member pointer or an enumerator, with its name in the source and in files.
template <auto What>
struct Named {
    std::string_view spelling;
    std::string_view name;
};

template <auto... What>
struct Description {
    static constexpr std::size_t count = sizeof...(What);

    std::string_view file;
    std::string_view name;
    std::array<std::string_view, count> spellings;
    std::array<std::string_view, count> names;

    [[nodiscard]] constexpr bool distinct() const {
        for (std::size_t i = 0; i != count; ++i) {
            for (std::size_t j = 0; j != i; ++j) {
                if (spellings[i] == spellings[j] || names[i] == names[j]) {
                    return false;
                }
            }
        }
        return true;
    }
};

template <auto... What>
constexpr Description<What...> describe_record(std::string_view file, std::string_view name,
                                               Named<What>... members) {
    return {file, name, {members.spelling...}, {members.name...}};
}

template <std::size_t>
struct AnyField {
    template <class T>
    operator T() const;
};

template <class T, std::size_t... I>
constexpr bool takes_initializers(std::index_sequence<I...> /*unused*/) {
    return requires {
        T{AnyField<I>{}...};
    };
}

/// Detects unlisted fields, for a readable error. The macro's structured binding catches the rest.
template <class T, std::size_t Count>
constexpr bool more_fields_than() {
    if constexpr (Count == 0) {
        return !std::is_empty_v<T>;
    } else if constexpr (std::is_aggregate_v<T>) {
        return takes_initializers<T>(std::make_index_sequence<Count + 1>{});
    } else {
        return false;
    }
}

template <class T, std::size_t Count>
inline constexpr bool has_more_fields = more_fields_than<T, Count>();

}  // namespace takt::detail

// Applies `apply` to each of up to 256 arguments. Each preprocessor rescan handles one more.
#define TAKT_DETAIL_EACH(apply, ...) \
    __VA_OPT__(TAKT_DETAIL_SCAN256(TAKT_DETAIL_PEEL(apply, __VA_ARGS__)))
#define TAKT_DETAIL_PEEL(apply, first, ...) \
    apply(first) __VA_OPT__(TAKT_DETAIL_PEEL_LATER TAKT_DETAIL_CALL(apply, __VA_ARGS__))
#define TAKT_DETAIL_PEEL_LATER() TAKT_DETAIL_PEEL
#define TAKT_DETAIL_CALL ()
#define TAKT_DETAIL_SCAN256(...) \
    TAKT_DETAIL_SCAN64(TAKT_DETAIL_SCAN64(TAKT_DETAIL_SCAN64(__VA_ARGS__)))
#define TAKT_DETAIL_SCAN64(...) \
    TAKT_DETAIL_SCAN16(TAKT_DETAIL_SCAN16(TAKT_DETAIL_SCAN16(TAKT_DETAIL_SCAN16(__VA_ARGS__))))
#define TAKT_DETAIL_SCAN16(...) \
    TAKT_DETAIL_SCAN4(TAKT_DETAIL_SCAN4(TAKT_DETAIL_SCAN4(TAKT_DETAIL_SCAN4(__VA_ARGS__))))
#define TAKT_DETAIL_SCAN4(...) \
    TAKT_DETAIL_SCAN(TAKT_DETAIL_SCAN(TAKT_DETAIL_SCAN(TAKT_DETAIL_SCAN(__VA_ARGS__))))
#define TAKT_DETAIL_SCAN(...) __VA_ARGS__

// An argument is `member` or `(member, "name")`. Only the second form calls TAKT_DETAIL_SPLIT,
// which shifts the list that TAKT_DETAIL_SECOND and TAKT_DETAIL_THIRD pick from.
#define TAKT_DETAIL_SPLIT(member, name) ~, member, name
#define TAKT_DETAIL_PICK(which, ...) which(__VA_ARGS__)
#define TAKT_DETAIL_SECOND(a, b, ...) b
#define TAKT_DETAIL_THIRD(a, b, c, ...) c
#define TAKT_DETAIL_MEMBER(item) \
    TAKT_DETAIL_PICK(TAKT_DETAIL_SECOND, TAKT_DETAIL_SPLIT item, item, ~)
#define TAKT_DETAIL_NAME(item) \
    TAKT_DETAIL_PICK(TAKT_DETAIL_THIRD, TAKT_DETAIL_SPLIT item, ~, #item, ~)

#define TAKT_DETAIL_FIELD(item)                                    \
    , ::takt::detail::Named<&TaktSelf::TAKT_DETAIL_MEMBER(item)> { \
#item, TAKT_DETAIL_NAME(item)                              \
    }
#define TAKT_DETAIL_ENUMERATOR(item)                              \
    , ::takt::detail::Named<TaktSelf::TAKT_DETAIL_MEMBER(item)> { \
#item, TAKT_DETAIL_NAME(item)                             \
    }

#define TAKT_DETAIL_JOIN(a, b) TAKT_DETAIL_PASTE(a, b)
#define TAKT_DETAIL_PASTE(a, b) a##b
#define TAKT_DETAIL_BINDING(item) TAKT_DETAIL_JOIN(takt_field_, TAKT_DETAIL_MEMBER(item))
#define TAKT_DETAIL_NEXT_BINDING(item) , TAKT_DETAIL_BINDING(item)
#define TAKT_DETAIL_BINDINGS(first, ...) \
    TAKT_DETAIL_BINDING(first) TAKT_DETAIL_EACH(TAKT_DETAIL_NEXT_BINDING, __VA_ARGS__)
