#pragma once

#include <takt/type.hpp>

#include <cstddef>
#include <string_view>

namespace takt {

class Value;
class ValueView;

/// An integer wide enough for the units of any integer, `Fixed` or `Decimal`.
using Int128 = detail::Int128;

namespace detail {

inline const TypeInfo& info_of(const ValueView& value);

/// Returns the value's data. Throws `Error` unless the value has the type `expected`.
const void* data_as(const ValueView& value, const TypeInfo& expected);

}  // namespace detail

/// A non-owning, read-only view of a value of any type, accessed through its `Type`. A view may be
/// empty. Asking for something that the type does not have throws `Error`.
///
///     std::int64_t coins = view["coins"].as<std::int64_t>();
class ValueView {
public:
    ValueView() = default;

    /// A view of memory that holds a value of `type`, such as a row of a NumPy array. The type must
    /// outlive the view.
    ValueView(const Type& type, const void* data) : ValueView{detail::info_of(type), data} {}

    /// Returns a view of a C++ value.
    template <class T>
    static ValueView of(const T& value) {
        static_assert(!detail::TableType<T>,
                      "a table is not a value: address its rows with Table::row");
        return {detail::info_of<T>(), &value};
    }

    /// Returns false if the view is empty. An empty view has no type either.
    explicit operator bool() const { return data_ != nullptr; }
    [[nodiscard]] Type type() const {
        return data_ == nullptr ? Type{} : detail::type_from(*type_);
    }

    /// Equivalent to `type().kind()` and `type().places()`, but cheap enough for a loop.
    [[nodiscard]] Kind kind() const { return info().kind; }
    [[nodiscard]] int places() const { return info().places; }

    /// Returns a pointer to the value if it is a `T`, or else null.
    template <class T>
    [[nodiscard]] const T* try_as() const {
        return type_ != nullptr && *type_ == detail::info_of<T>() ? static_cast<const T*>(data_)
                                                                  : nullptr;
    }

    /// Returns the value. Throws `Error` unless it is a `T`.
    template <class T>
    [[nodiscard]] const T& as() const {
        return *static_cast<const T*>(detail::data_as(*this, detail::info_of<T>()));
    }

    /// Returns an integer's value, or the raw units of a `Fixed` or a `Decimal`.
    [[nodiscard]] Int128 units() const;

    /// Returns a field of a record.
    ValueView operator[](std::string_view field) const;

    /// Count and access the fields of a record, or the elements of an array, vector, map or
    /// optional. A variant has one element.
    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] ValueView at(std::size_t index) const;

    /// Returns the name of a record's field, or of the alternative that a variant holds.
    [[nodiscard]] const std::string& name_at(std::size_t index) const;

    /// Returns the key of a map's element.
    [[nodiscard]] ValueView key_at(std::size_t index) const;

    /// Compares types and canonical bits: every NaN equals every other, and -0 differs from 0.
    friend bool operator==(const ValueView& a, const ValueView& b);

    /// Returns the value's address, or null if the view is empty.
    [[nodiscard]] const void* data() const { return data_; }

protected:
    friend const detail::TypeInfo& detail::info_of(const ValueView& value);
    template <class T, class... Argument>
    friend T detail::construct(Argument&&... arguments);

    ValueView(const detail::TypeInfo& type, const void* data) : type_{&type}, data_{data} {}

    [[nodiscard]] const detail::TypeInfo& info() const {
        if (data_ == nullptr) {
            throw_empty();
        }
        return *type_;
    }

    [[noreturn]] static void throw_empty();

    const detail::TypeInfo* type_ = nullptr;
    const void* data_ = nullptr;
};

inline const detail::TypeInfo& detail::info_of(const ValueView& value) {
    return value.info();
}

/// A non-owning, mutable reference to a value of any type.
///
///     row["coins"].as<std::int64_t>() += 1;
class ValueRef : public ValueView {
public:
    ValueRef() = default;
    ValueRef(const Type& type, void* data) : ValueView{type, data} {}

    /// These work as in `ValueView`, but return mutable references.
    template <class T>
    [[nodiscard]] T& as() const {
        return const_cast<T&>(ValueView::as<T>());
    }

    ValueRef operator[](std::string_view field) const;
    [[nodiscard]] ValueRef at(std::size_t index) const;

    /// Assigns a copy of `other`, which must have the same type.
    void assign(ValueView other) const;

    /// Assigns from text: a number, "true" or "false", an enumerator's name or a string. Never
    /// rounds an integer or a `Decimal`.
    void parse(std::string_view text) const;

    /// The inverse of `units`. Returns false, and writes nothing, if the units do not fit.
    [[nodiscard]] bool set_units(Int128 units) const;

    /// Resizes a vector or an optional, or empties a map.
    void resize(std::size_t size) const;

    /// Returns the element of a map at `key`, inserting it if it is absent.
    [[nodiscard]] ValueRef emplace(ValueView key) const;

    /// Makes a variant hold the named alternative with its default value, and returns that value.
    [[nodiscard]] ValueRef select(std::string_view alternative) const;

    /// Returns the value's address, or null if the reference is empty.
    [[nodiscard]] void* data() const { return const_cast<void*>(data_); }

private:
    template <class T, class... Argument>
    friend T detail::construct(Argument&&... arguments);

    ValueRef(const detail::TypeInfo& type, void* data) : ValueView{type, data} {}
};

namespace detail {

[[gnu::always_inline]] inline ValueView view_of(const TypeInfo& type, const void* data) {
    return construct<ValueView>(type, data);
}

[[gnu::always_inline]] inline ValueRef ref_of(const TypeInfo& type, void* data) {
    return construct<ValueRef>(type, data);
}

}  // namespace detail

/// Owns a value of any type, or is empty. Values of up to 32 bytes need no allocation.
///
///     takt::Value purse{purse_type};
///     purse.edit()["coins"].parse("10");
class Value : public ValueView {
public:
    Value() = default;

    /// Creates the type's default value.
    explicit Value(Type type);

    /// Copies the value that `source` refers to.
    [[gnu::always_inline]] explicit Value(ValueView source) {
        if (source && is_few_bytes(detail::info_of(source))) {
            type_ = &detail::info_of(source);
            data_ = inline_.data();
            detail::copy_construct(*type_, inline_.data(), source.data());
        } else if (source) {
            construct(detail::info_of(source), source.data());
        }
    }

    /// Returns a copy of a C++ value.
    template <class T>
    static Value of(const T& value) {
        return Value{ValueView::of(value)};
    }

    Value(const Value& other) : Value{static_cast<const ValueView&>(other)} {}
    Value(Value&& other) noexcept { take(other); }
    Value& operator=(const Value& other);
    Value& operator=(Value&& other) noexcept;
    [[gnu::always_inline]] ~Value() {
        if (data_ != nullptr && !(type_->trivial && data_ == inline_.data())) {
            release();
        }
    }

    /// Returns a mutable reference to the value.
    [[nodiscard]] ValueRef edit() { return detail::ref_of(info(), const_cast<void*>(data_)); }

private:
    static constexpr std::size_t inline_size = 32;

    static bool is_few_bytes(const detail::TypeInfo& type) {
        return type.trivial && !type.run_time && type.size <= inline_size;
    }

    void construct(const detail::TypeInfo& type, const void* source);
    void take(Value& other) noexcept;
    void release() noexcept;

    Type owner_;  ///< Keeps a run-time type alive.
    alignas(detail::max_alignment) std::array<std::byte, inline_size> inline_;
};

/// Formats a number, enumerator or string as `ValueRef::parse` reads it, and anything else as JSON.
std::string to_string(ValueView value);

/// Appends a value to `bytes` in the compact form that saves use, without its type.
void append_value(std::string& bytes, ValueView value);

/// Reads and removes a value that `append_value` wrote from the front of `bytes`. Throws `Error` if
/// `bytes` does not start with such a value.
Value take_value(const Type& type, std::string_view& bytes);

}  // namespace takt
