#pragma once

#include <cstdint>

namespace takt {

/// What a `Type` is made of.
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
    any,  ///< A `Value`. Only the engine's own rows hold one.
};

}  // namespace takt
