#pragma once

#include <takt/type.hpp>

#include <cstddef>
#include <string_view>

namespace takt {

class Value;
class ValueView;

namespace detail {

inline const TypeInfo& info_of(const ValueView& value);

/// Throws `Error` unless the value is of that type.
const void* data_as(const ValueView& value, const TypeInfo& expected);

}  // namespace detail

/// Reads a value of any type through its description. Owns nothing, and may be empty. Asking for
/// something that the type does not have throws `Error`.
///
///     std::int64_t coins = view["coins"].as<std::int64_t>();
class ValueView {
public:
    ValueView() = default;
    /// Only the engine makes one this way.
    ValueView(const detail::TypeInfo& type, const void* data) : type_{&type}, data_{data} {}

    /// A view of a C++ value.
    template <class T>
    static ValueView of(const T& value) {
        static_assert(!detail::TableType<T>,
                      "a table is not a value: address its rows with Table::row");
        return {detail::info_of<T>(), &value};
    }

    /// False if it is empty. Then it has no type either.
    explicit operator bool() const { return data_ != nullptr; }
    [[nodiscard]] Type type() const { return data_ == nullptr ? Type{} : Type{*type_}; }

    /// The value if it is a `T`, else null.
    template <class T>
    [[nodiscard]] const T* try_as() const {
        return type_ != nullptr && *type_ == detail::info_of<T>() ? static_cast<const T*>(data_)
                                                                  : nullptr;
    }

    /// The value. Throws `Error` unless it is a `T`.
    template <class T>
    [[nodiscard]] const T& as() const {
        return *static_cast<const T*>(detail::data_as(*this, detail::info_of<T>()));
    }

    /// A field of a record.
    ValueView operator[](std::string_view field) const;

    /// How many elements an array, vector, map or optional holds. A variant holds one.
    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] ValueView at(std::size_t index) const;

    /// The key of a map's element.
    [[nodiscard]] ValueView key_at(std::size_t index) const;

    /// Same type and same canonical bits: every NaN equals every other, and -0 differs from 0.
    friend bool operator==(const ValueView& a, const ValueView& b);

    /// Where the value lies. Null if this is empty.
    [[nodiscard]] const void* data() const { return data_; }

protected:
    friend const detail::TypeInfo& detail::info_of(const ValueView& value);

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

/// Reads and edits a value of any type. Owns nothing.
///
///     row["coins"].as<std::int64_t>() += 1;
class ValueRef : public ValueView {
public:
    ValueRef() = default;
    /// Only the engine makes one this way.
    ValueRef(const detail::TypeInfo& type, void* data) : ValueView{type, data} {}

    /// As for a `ValueView`, but what they give can be changed.
    template <class T>
    [[nodiscard]] T& as() const {
        return const_cast<T&>(ValueView::as<T>());
    }

    ValueRef operator[](std::string_view field) const;
    [[nodiscard]] ValueRef at(std::size_t index) const;

    /// Copies a value of the same type.
    void assign(ValueView other) const;

    /// Reads a number, "true" or "false", an enumeration's name or a string. Never rounds a whole
    /// number or a `Decimal`.
    void parse(std::string_view text) const;

    /// Resizes a vector or an optional, or empties a map.
    void resize(std::size_t size) const;

    /// The element of a map at `key`, added if it is new.
    [[nodiscard]] ValueRef emplace(ValueView key) const;

    /// Makes a variant hold the named alternative at its default, and gives that.
    [[nodiscard]] ValueRef select(std::string_view alternative) const;

    /// Where the value lies. Null if this is empty.
    [[nodiscard]] void* data() const { return const_cast<void*>(data_); }
};

/// Owns a value of any type, or nothing. Up to 32 bytes need no allocation.
///
///     takt::Value purse{purse_type};
///     purse.edit()["coins"].parse("10");
class Value : public ValueView {
public:
    Value() = default;

    /// The type's default value.
    explicit Value(Type type);

    /// A copy of what `source` shows.
    [[gnu::always_inline]] explicit Value(ValueView source) {
        if (source && is_few_bytes(detail::info_of(source))) {
            type_ = &detail::info_of(source);
            data_ = inline_.data();
            detail::copy_construct(*type_, inline_.data(), source.data());
        } else if (source) {
            construct(detail::info_of(source), source.data());
        }
    }

    /// A copy of a C++ value.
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

    /// A reference through which the value can be changed.
    [[nodiscard]] ValueRef edit() { return {info(), const_cast<void*>(data_)}; }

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

/// A number, name or string as `ValueRef::parse` reads it, and anything else as JSON.
std::string to_string(ValueView value);

}  // namespace takt
