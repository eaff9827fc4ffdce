#pragma once

// Uniform access to the children of records, arrays, vectors, maps, optionals and variants.

#include "base/types/numbers.hpp"

namespace takt::detail {

inline std::size_t child_count(const TypeInfo& type, const void* value) {
    if (type.kind == Kind::record) {
        return type.members.size();
    }
    return type.kind == Kind::variant ? 1 : type.container.count(value);
}

/// Returns the alternative that a variant holds.
inline const Member& alternative_of(const TypeInfo& type, const void* value) {
    return type.members.at(type.container.count(value));
}

inline const TypeInfo& child_type(const TypeInfo& type, const void* value, std::size_t index) {
    if (type.kind == Kind::record) {
        return *type.members[index].type;
    }
    return type.kind == Kind::variant ? *alternative_of(type, value).type : *type.element;
}

inline const void* child_of(const TypeInfo& type, const void* value, std::size_t index) {
    if (type.kind == Kind::record) {
        return static_cast<const std::byte*>(value) + type.members[index].offset;
    }
    return type.container.child(value, index);
}

inline void* child_of(const TypeInfo& type, void* value, std::size_t index) {
    return const_cast<void*>(child_of(type, static_cast<const void*>(value), index));
}

}  // namespace takt::detail
