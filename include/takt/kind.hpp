#pragma once

#include <cstdint>

namespace takt {

/// The category of a `Type`.
enum class Kind : std::uint8_t {
    boolean,
    i8,
    i16,
    i32,
    i64,
    u8,
    u16,
    u32,
    u64,
    f32,
    f64,
    fixed,
    decimal,
    entity,
    string,
    enumeration,
    array,
    vector,
    map,
    optional,
    variant,
    record,
    table,
    any,  ///< A `Value`. Only the engine's own rows and a `display::Spot` hold one.
};

/// Predicates for groups of kinds. A number is an integer, a float, a `Fixed` or a `Decimal`.
constexpr bool is_integer(Kind kind) {
    return kind >= Kind::i8 && kind <= Kind::u64;
}

constexpr bool is_float(Kind kind) {
    return kind == Kind::f32 || kind == Kind::f64;
}

constexpr bool is_number(Kind kind) {
    return kind >= Kind::i8 && kind <= Kind::decimal;
}

/// Returns whether a value of this kind contains other values, which `ValueView::at` returns.
constexpr bool has_children(Kind kind) {
    return kind >= Kind::array && kind <= Kind::record;
}

}  // namespace takt
