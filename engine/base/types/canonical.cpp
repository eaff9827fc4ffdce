#include "base/types/canonical.hpp"

#include "base/types/children.hpp"
#include "base/types/digest.hpp"
#include "base/types/scratch.hpp"

#include <takt/value.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace takt::detail {
namespace {

template <class Float>
Float with_one_nan(Float value) {
    return std::isnan(value) ? std::numeric_limits<Float>::quiet_NaN() : value;
}

template <class Float>
bool has_nan(const std::byte* bytes, std::size_t size) {
    unsigned found = 0;
    for (std::size_t at = 0; at < size; at += sizeof(Float)) {
        found |= std::isnan(load<Float>(bytes + at)) ? 1U : 0U;
    }
    return found != 0;
}

void encode_children(const TypeInfo& type, const void* value, std::string& out) {
    const std::size_t count = child_count(type, value);
    if (type.kind == Kind::variant) {
        append_bytes(out, alternative_of(type, value).type->name_hash);
    } else if (type.kind != Kind::record && type.kind != Kind::array) {
        append_bytes<std::uint64_t>(out, count);
    }
    for (std::size_t i = 0; i != count; ++i) {
        if (type.kind == Kind::map) {
            encode(*type.key, type.container.key(value, i), out);
        }
        encode(child_type(type, value, i), child_of(type, value, i), out);
    }
}

template <class Order>
Order order_of(const TypeInfo& type, const void* a, const void* b);

template <class Order>
Order order_of_children(const TypeInfo& type, const void* a, const void* b) {
    if (type.kind == Kind::variant && type.container.count(a) != type.container.count(b)) {
        return type.container.count(a) <=> type.container.count(b);
    }
    const std::size_t count_a = child_count(type, a);
    const std::size_t count_b = child_count(type, b);
    for (std::size_t i = 0; i != std::min(count_a, count_b); ++i) {
        Order order = Order::equivalent;
        if (type.kind == Kind::map) {
            order = order_of<Order>(*type.key, type.container.key(a, i), type.container.key(b, i));
        }
        if (std::is_eq(order)) {
            order =
                order_of<Order>(child_type(type, a, i), child_of(type, a, i), child_of(type, b, i));
        }
        if (!std::is_eq(order)) {
            return order;
        }
    }
    return count_a <=> count_b;
}

template <class Order>
Order order_of(const TypeInfo& type, const void* a, const void* b) {
    switch (type.kind) {
        case Kind::boolean:
            return load<bool>(a) <=> load<bool>(b);
        case Kind::f32:
        case Kind::f64:
            if constexpr (std::is_same_v<Order, std::partial_ordering>) {
                return load_float(type.kind, a) <=> load_float(type.kind, b);
            } else {
                return rank_of(load_float(type.kind, a)) <=> rank_of(load_float(type.kind, b));
            }
        case Kind::entity:
            return load<Entity>(a) <=> load<Entity>(b);
        case Kind::string:
            return *static_cast<const std::string*>(a) <=> *static_cast<const std::string*>(b);
        case Kind::enumeration:
            return order_of<Order>(*type.element, a, b);
        case Kind::any: {
            std::string bytes_a;
            std::string bytes_b;
            encode(type, a, bytes_a);
            encode(type, b, bytes_b);
            return bytes_a <=> bytes_b;
        }
        default:
            if (has_children(type.kind)) {
                return order_of_children<Order>(type, a, b);
            }
            return with_number(type.kind, [&](auto zero) {
                const auto left = load<decltype(zero)>(a);
                const auto right = load<decltype(zero)>(b);
                return (left > right) <=> (left < right);
            });
    }
}

}  // namespace

std::int64_t rank_of(double value) {
    const auto bits = std::bit_cast<std::int64_t>(with_one_nan(value));
    return bits < 0 ? bits ^ INT64_MAX : bits;
}

bool is_canonical(const TypeInfo& type, const void* values, std::size_t count) {
    for (const FloatRun& run : type.floats) {
        // Values that hold only floats form one long run, which can be scanned with SIMD.
        const bool whole = run.size == type.size;
        const std::size_t size = whole ? count * type.size : run.size;
        for (std::size_t i = 0; i != (whole ? 1 : count); ++i) {
            const std::byte* bytes =
                static_cast<const std::byte*>(values) + i * type.size + run.offset;
            if (run.kind == Kind::f32 ? has_nan<float>(bytes, size)
                                      : has_nan<double>(bytes, size)) {
                return false;
            }
        }
    }
    return type.packed;
}

void encode(const TypeInfo& type, const void* value, std::string& out) {
    if (is_canonical(type, value)) {
        out.append(static_cast<const char*>(value), type.size);
    } else if (type.kind == Kind::f32) {
        append_bytes(out, with_one_nan(load<float>(value)));
    } else if (type.kind == Kind::f64) {
        append_bytes(out, with_one_nan(load<double>(value)));
    } else if (type.kind == Kind::string) {
        const auto& text = *static_cast<const std::string*>(value);
        append_bytes<std::uint64_t>(out, text.size());
        out += text;
    } else if (type.kind == Kind::any) {
        const auto& held = *static_cast<const Value*>(value);
        append_bytes<std::uint64_t>(out, held ? info_of(held).name_hash : 0);
        if (held) {
            encode(info_of(held), held.data(), out);
        }
    } else {
        encode_children(type, value, out);
    }
}

std::uint64_t hash_value(const TypeInfo& type, const void* value) {
    if (is_canonical(type, value)) {
        return digest(value, type.size);
    }
    return with_scratch<std::string>([&](std::string& bytes) {
        bytes.clear();
        encode(type, value, bytes);
        return digest(bytes);
    });
}

bool equal(const TypeInfo& type, const void* a, const void* b) {
    if (type.packed) {
        // Different bytes are the same value only where both hold a NaN.
        const bool same_bytes = std::memcmp(a, b, type.size) == 0;
        if (same_bytes || type.plain || is_canonical(type, a)) {
            return same_bytes;
        }
    }
    return std::is_eq(compare(type, a, b));
}

std::strong_ordering compare(const TypeInfo& type, const void* a, const void* b) {
    return order_of<std::strong_ordering>(type, a, b);
}

std::partial_ordering compare_amounts(const TypeInfo& type, const void* a, const void* b) {
    return order_of<std::partial_ordering>(type, a, b);
}

}  // namespace takt::detail
