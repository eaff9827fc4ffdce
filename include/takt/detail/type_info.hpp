#pragma once

#include <takt/detail/platform.hpp>
#include <takt/kind.hpp>

#include <array>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace takt::detail {

struct TypeInfo;

/// A record's field, a variant's alternative or an enumeration's name.
struct Member {
    std::string name;
    const TypeInfo* type = nullptr;
    std::size_t offset = 0;
    std::int64_t value = 0;
};

/// Type-erased special member functions. `construct`, `copy` and `move` write to raw memory.
struct Lifetime {
    void (*construct)(const TypeInfo&, void* to) = nullptr;
    void (*copy)(const TypeInfo&, void* to, const void* from) = nullptr;
    void (*move)(const TypeInfo&, void* to, void* from) = nullptr;
    void (*assign)(const TypeInfo&, void* to, const void* from) = nullptr;
    void (*destroy)(const TypeInfo&, void* value) = nullptr;
};

/// Type-erased access to an array, vector, map, optional or variant. For a variant, `count` returns
/// the index of the active alternative, and `resize` selects an alternative.
struct Container {
    std::size_t (*count)(const void* self) = nullptr;
    void* (*child)(const void* self, std::size_t index) = nullptr;
    void (*resize)(const TypeInfo&, void* self, std::size_t count) = nullptr;
    const void* (*key)(const void* self, std::size_t index) = nullptr;
    void* (*emplace)(const TypeInfo&, void* self, const void* key) = nullptr;
};

/// Consecutive floats or doubles within a value.
struct FloatRun {
    Kind kind;
    std::size_t offset;
    std::size_t size;  ///< In bytes.
};

inline constexpr std::size_t max_key_words = 6;

/// A prefix of a table's key, encoded as words that sort in the same order as the key.
using KeyWords = std::array<std::uint64_t, max_key_words>;

/// Describes how to extract the `KeyWords` from a key.
struct KeyLayout {
    struct Part {
        Kind kind;  ///< For `u64`, any eight bytes are rotated, then XORed with `flip`.
        std::uint8_t rotation;
        std::uint32_t offset;
        std::uint64_t flip;
    };

    std::vector<Part> parts;
    std::size_t width = 0;  ///< The number of words that the parts produce.
    bool is_whole = false;  ///< The parts cover the whole key.
};

/// Identifies a type within this process. Never 0, and never saved or hashed.
using TypeId = std::uint64_t;

/// The low 20 bits come from the name, so that types with one name are adjacent in a hash table.
constexpr TypeId make_id(std::uint64_t unique, std::uint64_t name_hash) {
    return (unique | 1U) << 20U | (name_hash & 0xFFFFFU);
}

/// The run-time description of a type. Each shared library of a program may hold its own
/// description of a C++ type, so compare with `==`. Use an address only as a cache key.
struct TypeInfo {
    friend bool operator==(const TypeInfo& a, const TypeInfo& b) { return a.id == b.id; }

    Kind kind = Kind::record;
    bool trivial = false;     ///< Copied with memcpy, and needs no destructor.
    bool is_small = false;    ///< Trivial, and of at most 16 bytes.
    bool packed = false;      ///< Its bytes in memory are its canonical bytes, except for NaNs.
    bool plain = false;       ///< Packed, and holds no float.
    bool has_entity = false;  ///< Holds an Entity at some depth.
    bool run_time = false;
    bool move_may_throw = false;
    int places = 0;          ///< A decimal's places.
    std::size_t length = 0;  ///< An array's length.
    std::size_t size = 0;
    std::size_t alignment = 1;
    TypeId id = 0;
    std::uint64_t name_hash = 0;
    std::uint64_t shape_hash = 0;  ///< Equal for types with equal names and structure.

    // The next two fields saturate at 2^62.
    std::uint64_t min_encoded_size =
        1;                        ///< A lower bound on the bytes that a value takes in a file.
    std::uint64_t footprint = 0;  ///< An upper bound on the memory of a default value.
    std::uint32_t depth = 0;      ///< The nesting depth of its deepest part.

    std::string name;
    std::vector<Member> members;
    std::vector<FloatRun> floats;       ///< Where a packed type's floats are.
    const TypeInfo* element = nullptr;  ///< Also a table's value and an enumeration's integer.
    const TypeInfo* key = nullptr;
    Lifetime lifetime;
    Container container;

    /// The offsets of its `Entity` handles, if all are fields of (nested) records. Otherwise empty.
    std::vector<std::size_t> entity_offsets;

    /// Maps an offset in a record's first 256 bytes to the type of the field there, or null.
    std::vector<const TypeInfo*> type_at;

    KeyLayout key_layout;  ///< Set for a table.

    // A type defined at run time is reference counted, and keeps its parts alive.
    std::weak_ptr<const TypeInfo> self;
    std::vector<std::shared_ptr<const TypeInfo>> parts;
};

/// Computes the flags and hashes, and names an unnamed type. Throws if two members share a name.
void complete(TypeInfo& type);

template <class T>
constexpr std::string_view pretty_name() {
    return __PRETTY_FUNCTION__;
}

/// Returns the compiler's spelling of the type in a `pretty_name` string.
std::string_view spelling_in(std::string_view pretty);

/// Returns whether another file could have a different type spelled so, as in an unnamed namespace.
bool is_file_local(std::string_view spelling);

/// Completes and stores a C++ type's description, given its `pretty_name` and the file that
/// describes it. The description is never freed, so worlds may outlive `main`.
const TypeInfo& keep_forever(TypeInfo&& type, std::string_view pretty = {},
                             std::string_view file = {});

/// A range projection for items that have a `type` pointer.
inline constexpr auto type_in = [](const auto& item) -> const TypeInfo& { return *item.type; };

/// The offset that stands for a whole row rather than one field.
inline constexpr std::uint32_t whole_row = UINT32_MAX;

const Member& field_at(const TypeInfo& record, std::size_t offset);
const Member& member_named(const TypeInfo& type, std::string_view name);

/// Returns the type of the rows in a store of `stored`: a table's value type, or else `stored`.
inline const TypeInfo& row_type(const TypeInfo& stored) {
    return stored.kind == Kind::table ? *stored.element : stored;
}

inline const TypeInfo& part_type(const TypeInfo& row, std::uint32_t offset) {
    if (offset < row.type_at.size() && row.type_at[offset] != nullptr) {
        return *row.type_at[offset];
    }
    return offset == whole_row ? row : *field_at(row, offset).type;
}

inline void* part_of(void* row, std::uint32_t offset) {
    return offset == whole_row ? row : static_cast<std::byte*>(row) + offset;
}

inline const void* part_of(const void* row, std::uint32_t offset) {
    return offset == whole_row ? row : static_cast<const std::byte*>(row) + offset;
}

// For a small object, GCC warns about the wider copies, which the size check rules out.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Warray-bounds"

/// Copies 1 to 16 bytes without calling memcpy.
[[gnu::always_inline]] inline void copy_few(void* to, const void* from, std::size_t size) {
    const auto copy_ends = [&]<std::size_t Piece>() {
        std::memmove(to, from, Piece);
        std::memmove(static_cast<std::byte*>(to) + size - Piece,
                     static_cast<const std::byte*>(from) + size - Piece, Piece);
    };
    if (size >= 8) [[likely]] {
        copy_ends.operator()<8>();
    } else if (size >= 4) {
        copy_ends.operator()<4>();
    } else if (size >= 2) {
        copy_ends.operator()<2>();
    } else {
        std::memmove(to, from, 1);
    }
}

/// Copies a trivial value of up to 16 bytes, as most rows are. Returns false for any other type.
[[gnu::always_inline]] inline bool copy_words(const TypeInfo& type, void* to, const void* from) {
    if (!type.is_small) {
        return false;
    }
    copy_few(to, from, type.size);
    return true;
}

#pragma GCC diagnostic pop

[[gnu::always_inline]] inline void copy_construct(const TypeInfo& type, void* to,
                                                  const void* from) {
    if (!copy_words(type, to, from)) {
        type.lifetime.copy(type, to, from);
    }
}

inline void assign(const TypeInfo& type, void* to, const void* from) {
    if (!copy_words(type, to, from)) {
        type.lifetime.assign(type, to, from);
    }
}

inline void destroy(const TypeInfo& type, void* value) {
    if (!type.trivial) {
        type.lifetime.destroy(type, value);
    }
}

template <class T>
T load(const void* from) {
    T value;
    std::memcpy(&value, from, sizeof value);
    return value;
}

}  // namespace takt::detail
