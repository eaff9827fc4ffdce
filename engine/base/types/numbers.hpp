#pragma once

#include <takt/detail/type_info.hpp>

namespace takt::detail {

/// Calls `visit` with a zero of the C++ type that a number of `kind` is stored as.
template <class Visit>
[[gnu::always_inline]] inline decltype(auto) with_number(Kind kind, Visit&& visit) {
    if (kind == Kind::i64) [[likely]] {
        return visit(std::int64_t{});
    }
    switch (kind) {
        case Kind::i8:
            return visit(std::int8_t{});
        case Kind::i16:
            return visit(std::int16_t{});
        case Kind::i32:
            return visit(std::int32_t{});
        case Kind::u8:
            return visit(std::uint8_t{});
        case Kind::u16:
            return visit(std::uint16_t{});
        case Kind::u32:
            return visit(std::uint32_t{});
        case Kind::u64:
            return visit(std::uint64_t{});
        case Kind::f32:
            return visit(float{});
        case Kind::f64:
            return visit(double{});
        case Kind::decimal:
            return visit(Int128{});
        default:  // fixed
            return visit(std::int64_t{});
    }
}

/// Returns an integer, or the units of a fixed-point or decimal number.
inline Int128 load_units(Kind kind, const void* from) {
    return with_number(kind,
                       [&](auto zero) { return static_cast<Int128>(load<decltype(zero)>(from)); });
}

/// The inverse of `load_units`. Returns false, and writes nothing, if `units` does not fit.
inline bool store_units(Kind kind, void* to, Int128 units) {
    return with_number(kind, [&](auto zero) {
        const auto narrowed = static_cast<decltype(zero)>(units);
        if (static_cast<Int128>(narrowed) != units) {
            return false;
        }
        std::memcpy(to, &narrowed, sizeof narrowed);
        return true;
    });
}

inline double load_float(Kind kind, const void* from) {
    return kind == Kind::f32 ? load<float>(from) : load<double>(from);
}

}  // namespace takt::detail
