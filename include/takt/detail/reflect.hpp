#pragma once

// Builds the TypeInfo of a C++ type, once, on first use.

#include <takt/decimal.hpp>
#include <takt/detail/describe.hpp>
#include <takt/detail/type_info.hpp>
#include <takt/entity.hpp>
#include <takt/fixed.hpp>

#include <atomic>
#include <iterator>
#include <new>
#include <optional>
#include <variant>

namespace takt::detail {

template <class T, template <class...> class Template>
inline constexpr bool is_instance = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_instance<Template<Arguments...>, Template> = true;

template <class T>
inline constexpr bool is_decimal = false;
template <int Places>
inline constexpr bool is_decimal<Decimal<Places>> = true;

template <class T>
inline constexpr bool is_array = false;
template <class T, std::size_t Size>
inline constexpr bool is_array<std::array<T, Size>> = true;

template <class T>
concept TableType = requires {
    typename T::TaktTable;
};

template <class T>
concept FlatMap = std::random_access_iterator<typename T::iterator> && requires {
    typename T::key_compare;
    typename T::mapped_type;
};

template <class T>
concept Vector = requires(T vector) {
    vector.resize(0);
    { vector[0] } -> std::same_as<typename T::value_type&>;
    vector.data();
};

template <class T>
inline const TypeInfo& info_of();

template <class Field, class Owner>
Field field_type(Field Owner::*);

/// Returns the byte offset of `member` in a `T`. The optimiser folds this to a constant.
template <class T, class Field, class Owner>
std::uint32_t offset_of(Field Owner::*member) {
    // A data member pointer is its offset under the Itanium C++ ABI, which GCC and Clang follow.
    const Field T::*in_row = member;
    return static_cast<std::uint32_t>(load<std::ptrdiff_t>(&in_row));
}

template <class T>
TypeInfo basic_info(Kind kind) {
    static_assert(std::is_default_constructible_v<T> && std::is_copy_assignable_v<T>,
                  "a described type must be default-constructible and copyable");
    static_assert(alignof(T) <= max_alignment, "a described type is aligned to at most 16 bytes");
    TypeInfo type;
    type.kind = kind;
    type.size = sizeof(T);
    type.alignment = alignof(T);
    type.trivial = std::is_trivially_copyable_v<T>;
    type.move_may_throw = !std::is_nothrow_move_constructible_v<T>;
    type.lifetime = {
        [](const TypeInfo&, void* to) { ::new (to) T(); },
        [](const TypeInfo&, void* to, const void* from) {
            ::new (to) T(*static_cast<const T*>(from));
        },
        [](const TypeInfo&, void* to, void* from) {
            ::new (to) T(std::move(*static_cast<T*>(from)));
        },
        [](const TypeInfo&, void* to, const void* from) {
            *static_cast<T*>(to) = *static_cast<const T*>(from);
        },
        [](const TypeInfo&, void* value) { static_cast<T*>(value)->~T(); },
    };
    return type;
}

/// Casts away const, since `Container::child` serves both reads and writes. Callers restore it.
template <class T>
T& self_of(const void* self) {
    return *static_cast<T*>(const_cast<void*>(self));
}

template <class T>
TypeInfo sequence_info(Kind kind) {
    TypeInfo type = basic_info<T>(kind);
    type.element = &info_of<typename T::value_type>();
    type.container.count = [](const void* self) -> std::size_t { return self_of<T>(self).size(); };
    type.container.child = [](const void* self, std::size_t i) -> void* {
        return &self_of<T>(self)[i];
    };
    if constexpr (is_array<T>) {
        type.length = std::tuple_size_v<T>;
    } else {
        type.container.resize = [](const TypeInfo&, void* self, std::size_t count) {
            self_of<T>(self).resize(count);
        };
    }
    return type;
}

template <class T>
TypeInfo map_info() {
    using Key = typename T::key_type;
    TypeInfo type = basic_info<T>(Kind::map);
    type.key = &info_of<Key>();
    type.element = &info_of<typename T::mapped_type>();
    type.container = {
        [](const void* self) -> std::size_t { return self_of<T>(self).size(); },
        [](const void* self, std::size_t i) -> void* {
            return &self_of<T>(self).begin()[static_cast<std::ptrdiff_t>(i)].second;
        },
        [](const TypeInfo&, void* self, std::size_t) { self_of<T>(self).clear(); },
        [](const void* self, std::size_t i) -> const void* {
            return &self_of<T>(self).begin()[static_cast<std::ptrdiff_t>(i)].first;
        },
        [](const TypeInfo&, void* self, const void* key) -> void* {
            return &self_of<T>(self)[*static_cast<const Key*>(key)];
        },
    };
    return type;
}

template <class T>
TypeInfo optional_info() {
    TypeInfo type = basic_info<T>(Kind::optional);
    type.element = &info_of<typename T::value_type>();
    type.container.count = [](const void* self) -> std::size_t {
        return self_of<T>(self).has_value() ? 1 : 0;
    };
    type.container.child = [](const void* self, std::size_t) -> void* {
        return &*self_of<T>(self);
    };
    type.container.resize = [](const TypeInfo&, void* self, std::size_t count) {
        if (count == 0) {
            self_of<T>(self).reset();
        } else if (!self_of<T>(self)) {
            self_of<T>(self).emplace();
        }
    };
    return type;
}

template <class T, std::size_t... I>
TypeInfo variant_info(std::index_sequence<I...> /*unused*/) {
    TypeInfo type = basic_info<T>(Kind::variant);
    type.members = {Member{{}, &info_of<std::variant_alternative_t<I, T>>()}...};
    type.container.count = [](const void* self) { return self_of<T>(self).index(); };
    type.container.child = [](const void* self, std::size_t) {
        return std::visit([](auto& held) -> void* { return &held; }, self_of<T>(self));
    };
    type.container.resize = [](const TypeInfo&, void* self, std::size_t index) {
        ((index == I ? void(self_of<T>(self).template emplace<I>()) : void()), ...);
    };
    return type;
}

template <class T, auto... What>
TypeInfo described_info(const Description<What...>& description) {
    TypeInfo type;
    if constexpr (TableType<T>) {
        type.kind = Kind::table;
        type.key = &info_of<typename T::Key>();
        type.element = &info_of<typename T::Mapped>();
    } else if constexpr (std::is_enum_v<T>) {
        type = basic_info<T>(Kind::enumeration);
        type.element = &info_of<std::underlying_type_t<T>>();
        type.members = {Member{{}, nullptr, 0, static_cast<std::int64_t>(What)}...};
    } else {
        type = basic_info<T>(Kind::record);
        type.members = {Member{{}, &info_of<decltype(field_type(What))>(), offset_of<T>(What)}...};
    }
    type.name = description.name;
    for (std::size_t i = 0; i != description.count; ++i) {
        type.members[i].name = description.names[i];
    }
    return type;
}

template <class T>
TypeInfo build_info() {
    if constexpr (Described<T>) {
        return described_info<T>(takt_describe(Tag<T>{}));
    } else if constexpr (is_decimal<T>) {
        TypeInfo type = basic_info<T>(Kind::decimal);
        type.places = T::places;
        return type;
    } else if constexpr (is_array<T>) {
        return sequence_info<T>(Kind::array);
    } else if constexpr (is_instance<T, std::optional>) {
        return optional_info<T>();
    } else if constexpr (is_instance<T, std::variant>) {
        return variant_info<T>(std::make_index_sequence<std::variant_size_v<T>>{});
    } else if constexpr (FlatMap<T>) {
        return map_info<T>();
    } else if constexpr (Vector<T>) {
        return sequence_info<T>(Kind::vector);
    } else {
        static_assert(
            never<T>,
            "Takt cannot store this type. Add TAKT_DESCRIBE or TAKT_DESCRIBE_ENUM in its "
            "namespace, or use bool, a sized integer, float, double, Entity, Fixed, "
            "Decimal, string, array, vector (not of bool), flat_map, optional or variant");
        return {};
    }
}

/// Returns the kind of a type whose description is built into the library, or else `Kind::any`.
template <class T>
constexpr Kind built_in_kind() {
    if constexpr (std::is_same_v<T, char> || std::is_same_v<T, wchar_t>) {
        static_assert(never<T>,
                      "char is signed on some CPUs only: use std::int8_t or std::uint8_t");
    } else if constexpr (std::is_same_v<T, bool>) {
        return Kind::boolean;
    } else if constexpr (std::is_integral_v<T> && sizeof(T) <= sizeof(std::int64_t)) {
        constexpr auto first = static_cast<int>(std::is_signed_v<T> ? Kind::i8 : Kind::u8);
        return static_cast<Kind>(first + std::countr_zero(sizeof(T)));
    } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) {
        return sizeof(T) == sizeof(float) ? Kind::f32 : Kind::f64;
    } else if constexpr (std::is_same_v<T, Fixed>) {
        return Kind::fixed;
    } else if constexpr (std::is_same_v<T, Entity>) {
        return Kind::entity;
    } else if constexpr (std::is_same_v<T, std::string>) {
        return Kind::string;
    } else if constexpr (std::is_same_v<T, std::monostate>) {
        return Kind::record;
    }
    return Kind::any;
}

const TypeInfo& built_in_info(Kind kind);

template <class T, class... Outer>
constexpr bool is_finite();

template <class... Outer, auto... What>
constexpr bool has_finite_fields(const Description<What...>& /*unused*/) {
    return (is_finite<decltype(field_type(What)), Outer...>() && ...);
}

template <class... Outer, class... Alternatives>
constexpr bool has_finite_alternatives(Tag<std::variant<Alternatives...>> /*unused*/) {
    return (is_finite<Alternatives, Outer...>() && ...);
}

/// Returns false if `T` contains itself or one of its enclosing records `Outer`. Describing such a
/// type would recurse forever.
template <class T, class... Outer>
constexpr bool is_finite() {
    if constexpr ((std::is_same_v<T, Outer> || ...)) {
        return false;
    } else if constexpr (Described<T> && std::is_class_v<T>) {
        return has_finite_fields<T, Outer...>(takt_describe(Tag<T>{}));
    } else if constexpr (is_instance<T, std::variant>) {
        return has_finite_alternatives<Outer...>(Tag<T>{});
    } else if constexpr (FlatMap<T>) {
        return is_finite<typename T::mapped_type, Outer...>();
    } else if constexpr (requires { typename T::value_type; }) {
        return is_finite<typename T::value_type, Outer...>();
    } else {
        return true;
    }
}

template <class T>
inline std::atomic<const TypeInfo*> known_info{nullptr};

template <class T>
[[gnu::noinline, gnu::cold]] const TypeInfo& first_info() {
    static_assert(is_finite<T>(), "a described type cannot contain itself: link entities instead");
    static const TypeInfo& type = []() -> const TypeInfo& {
        if constexpr (built_in_kind<T>() != Kind::any) {
            return built_in_info(built_in_kind<T>());
        } else if constexpr (Described<T>) {
            return keep_forever(build_info<T>(), pretty_name<T>(), takt_describe(Tag<T>{}).file);
        } else {
            return keep_forever(build_info<T>(), pretty_name<T>());
        }
    }();
    known_info<T>.store(&type, std::memory_order_release);
    return type;
}

template <class T>
inline const TypeInfo& info_of() {
    const TypeInfo* type = known_info<T>.load(std::memory_order_acquire);
    return type != nullptr ? *type : first_info<T>();
}

}  // namespace takt::detail
