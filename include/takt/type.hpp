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

/// The description of a type: of a C++ one through `type_of`, or of one defined at run time. Both
/// sorts can be parts of a run-time type, and the engine treats them alike. Copies are the same
/// type; a type defined twice is two types. A definition that cannot work throws `Error`.
///
///     const auto purse = takt::Type::record("Purse", {{"coins", takt::type_of<std::int64_t>()}});
class Type {
public:
    /// No type. Only tests and comparisons are allowed on it.
    Type() = default;
    /// Only the engine makes one this way.
    explicit Type(const detail::TypeInfo& info);

    /// Each defines a type, which works as a C++ one of that sort would.
    static Type record(std::string name, const std::vector<Field>& fields);
    static Type enumeration(std::string name, const std::vector<std::string>& names);
    static Type array(const Type& element, std::size_t length);
    static Type vector(const Type& element);
    static Type map(const Type& key, const Type& value);
    static Type optional(const Type& element);
    static Type variant(const std::vector<Type>& alternatives);
    static Type table(std::string name, const Type& key, const Type& value);

    /// `Decimal<places>`.
    static Type decimal(int places);

    /// What it is made of.
    [[nodiscard]] Kind kind() const { return info().kind; }

    /// The described name, or one such as "i64" or "vector<Order>".
    [[nodiscard]] const std::string& name() const { return info().name; }

    /// A record's fields, a variant's alternatives or an enumeration's values, in order.
    [[nodiscard]] std::vector<Field> fields() const;

    /// What an array, vector or optional holds, or what a map or table maps to; else no type.
    [[nodiscard]] Type element() const;

    /// The key of a map or table; else no type.
    [[nodiscard]] Type key() const;

    /// False for no type.
    explicit operator bool() const { return info_ != nullptr; }
    friend bool operator==(const Type& a, const Type& b) {
        return a.info_ == b.info_ || (a && b && *a.info_ == *b.info_);
    }

private:
    friend const detail::TypeInfo& detail::info_of(const Type& type);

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

/// A named part of a type.
struct Field {
    std::string name;
    Type type;
};

/// The description of a C++ type: a described one, or any that a field may have.
template <class T>
Type type_of() {
    return Type{detail::info_of<T>()};
}

}  // namespace takt
