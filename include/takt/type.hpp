#pragma once

#include <takt/detail/reflect.hpp>
#include <takt/kind.hpp>

#include <memory>
#include <string>
#include <vector>

namespace takt {

struct Field;
class Type;

namespace detail {
inline const TypeInfo& info_of(const Type& type);
}

/// Describes a C++ type (see `type_of`) or a type defined at run time. A run-time type can contain
/// both sorts, and the engine treats them alike. Copies of a `Type` are the same type, but two
/// separate definitions are different types. An invalid definition throws `Error`.
///
///     const auto purse = takt::Type::record("Purse", {{"coins", takt::type_of<std::int64_t>()}});
class Type {
public:
    /// Creates an empty `Type`, which can only be tested and compared.
    Type() = default;

    /// Each defines a run-time type that behaves like the corresponding C++ type.
    static Type record(std::string name, const std::vector<Field>& fields);
    static Type enumeration(std::string name, const std::vector<std::string>& names);
    static Type array(const Type& element, std::size_t length);
    static Type vector(const Type& element);
    static Type map(const Type& key, const Type& value);
    static Type optional(const Type& element);
    static Type variant(const std::vector<Type>& alternatives);
    static Type table(std::string name, const Type& key, const Type& value);

    /// Returns the type of `Decimal<places>`.
    static Type decimal(int places);

    [[nodiscard]] Kind kind() const { return info().kind; }

    /// Returns the described name, or a generated name such as "i64" or "vector<Order>".
    [[nodiscard]] const std::string& name() const { return info().name; }

    /// Returns a record's fields, a variant's alternatives or an enumeration's values, in order.
    [[nodiscard]] std::vector<Field> fields() const;

    /// Returns an array's, vector's or optional's element type, or a map's or table's value type.
    /// Returns an empty `Type` for other kinds.
    [[nodiscard]] Type element() const;

    /// Returns the key type of a map or table, or an empty `Type` for other kinds.
    [[nodiscard]] Type key() const;

    /// Returns the number of digits after the point, for a `Decimal`.
    [[nodiscard]] int places() const { return info().places; }

    /// Returns whether a value of this type can hold an `Entity`, at any depth.
    [[nodiscard]] bool holds_entities() const { return info().has_entity; }

    /// Returns a value's size in bytes, which is also the stride of an array or a vector.
    [[nodiscard]] std::size_t size() const { return info().size; }

    /// Returns a field's byte offset within a record. Throws `Error` if there is no such field.
    [[nodiscard]] std::size_t offset_of(std::string_view field) const;

    /// Returns whether both types have the same name, and the same part names and kinds throughout.
    [[nodiscard]] bool has_shape_of(const Type& other) const {
        return info().shape_hash == other.info().shape_hash;
    }

    /// Returns false for an empty `Type`.
    explicit operator bool() const { return info_ != nullptr; }
    friend bool operator==(const Type& a, const Type& b) {
        return a.info_ == b.info_ || (a && b && *a.info_ == *b.info_);
    }

private:
    friend const detail::TypeInfo& detail::info_of(const Type& type);
    template <class T, class... Argument>
    friend T detail::construct(Argument&&... arguments);

    explicit Type(const detail::TypeInfo& info);

    [[nodiscard]] const detail::TypeInfo& info() const {
        if (!info_) {
            throw_empty();
        }
        return *info_;
    }

    [[noreturn]] static void throw_empty();

    std::shared_ptr<const detail::TypeInfo> info_;
};

inline const detail::TypeInfo& detail::info_of(const Type& type) {
    return type.info();
}

namespace detail {
inline Type type_from(const TypeInfo& info) {
    return construct<Type>(info);
}
}  // namespace detail

/// A named part of a type.
struct Field {
    std::string name;
    Type type;
};

/// Returns the `Type` of a described C++ type, or of any type that a field may have.
template <class T>
Type type_of() {
    return detail::type_from(detail::info_of<T>());
}

}  // namespace takt
