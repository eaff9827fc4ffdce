#pragma once

// The canonical bits of a value: little-endian, fields in described order, no padding, one NaN.
// They define "equal", "changed" and the hash.

#include <takt/detail/type_info.hpp>

#include <compare>
#include <string>

namespace takt::detail {

/// Appends the raw bytes of `value`.
template <class T>
void append_bytes(std::string& out, T value) {
    out.append(reinterpret_cast<const char*>(&value), sizeof value);
}

/// Appends the canonical bytes of `value`.
void encode(const TypeInfo& type, const void* value, std::string& out);

/// Returns whether the memory of `count` consecutive values already equals their canonical bytes.
bool is_canonical(const TypeInfo& type, const void* values, std::size_t count = 1);

std::uint64_t hash_value(const TypeInfo& type, const void* value);

bool equal(const TypeInfo& type, const void* a, const void* b);

/// The order of table keys: by fields, then elements, then length; strings by bytes; -0 before 0
/// and NaN last. Agrees with `equal`.
std::strong_ordering compare(const TypeInfo& type, const void* a, const void* b);

/// Returns an integer that sorts in the same order as the float does in a key.
std::int64_t rank_of(double value);

/// As `compare`, but floats follow IEEE 754: nothing is below or above a NaN.
std::partial_ordering compare_amounts(const TypeInfo& type, const void* a, const void* b);

}  // namespace takt::detail
