#pragma once

#include "persistence/encoder.hpp"

#include <deque>

namespace takt::detail {

class Catalog;

/// A type as a file describes it, and the program's type that its values are read into.
struct Binding {
    Type stored;
    Type target{};  ///< Empty if the schedule forgets it.
    bool bound = false;
    bool known = false;  ///< The catalog has the type, or knows it as forgotten.
};

/// Reads and validates `Encoder` output. Malformed input throws `Error` with its position.
/// Invariant: no count is accepted that exceeds the bytes that are left.
class ValueReader {
public:
    /// Without a catalog, values are read as the file's own types, defined at run time.
    explicit ValueReader(Catalog* catalog) : catalog_{catalog} {}

    /// Switches to new bytes, keeping the types read so far. `place` prefixes error messages.
    void open(std::string_view bytes, std::string_view place, std::uint64_t offset);
    void forget_types() { types_.clear(); }
    void use(Catalog* catalog) { catalog_ = catalog; }

    std::uint8_t byte() { return fixed<std::uint8_t>(); }
    bool flag() { return number_up_to(1) != 0; }

    template <class Unsigned = std::uint64_t>
    Unsigned number() {
        constexpr unsigned last_shift = sizeof(Unsigned) * 8 / 7 * 7;
        Unsigned value = 0;
        for (unsigned shift = 0; shift != last_shift && next_ != end_; shift += 7) {
            const auto part = static_cast<std::uint8_t>(*next_++);
            value |= Unsigned{part & 0x7FU} << shift;
            if (part < 0x80) {
                return value;
            }
        }
        return value | Unsigned{last_bits(~Unsigned{0} >> last_shift)} << last_shift;
    }

    std::uint64_t number_up_to(std::uint64_t most) {
        const std::uint64_t value = number();
        if (value > most) [[unlikely]] {
            fail_above(value, most);
        }
        return value;
    }

    /// Reads the number of items that follow, each of which takes at least `each` bytes.
    std::size_t count(std::uint64_t each = 1);

    std::size_t size_up_to(std::size_t most) {
        return static_cast<std::size_t>(number_up_to(most));
    }

    template <class T>
    T fixed() {
        return load<T>(raw(sizeof(T)).data());
    }

    std::string_view raw(std::size_t size) {
        if (size > left()) [[unlikely]] {
            fail("it ends too soon");
        }
        return {std::exchange(next_, next_ + size), size};
    }

    std::string_view text() { return raw(count()); }

    Entity entity() {
        const auto index = static_cast<std::uint32_t>(number_up_to(UINT32_MAX));
        return {index - 1U, static_cast<std::uint32_t>(number_up_to(UINT32_MAX))};
    }

    /// Reads a type and binds it to the catalog's type. A type that the catalog lacks is an error
    /// if `needed`, and is otherwise bound to itself.
    const Binding& type(bool needed);

    /// Reads a value of type `stored` and converts it to `target`. The two are the types of a
    /// `Binding`, or corresponding parts of those types.
    Value value(const TypeInfo& stored, const TypeInfo& target);

    /// Like the overload above, but reads into `scratch` to reuse its storage.
    void value(const TypeInfo& stored, const TypeInfo& target, Value& scratch);

    /// Reads a type and then a value. Returns an empty value if the type is forgotten.
    Value typed_value(bool needed);

    /// Charges memory for the file's own types to a budget, and throws if the budget runs out.
    void spend(const TypeInfo& type, std::uint64_t count);
    void spend_bytes(UInt128 bytes);

    [[nodiscard]] Catalog* catalog() const { return catalog_; }
    [[nodiscard]] std::string_view place() const { return place_; }
    [[nodiscard]] std::size_t left() const { return static_cast<std::size_t>(end_ - next_); }
    void expect_end() const;
    [[noreturn]] void fail(const std::string& problem) const;

private:
    // value_reader.cpp
    std::uint64_t last_bits(std::uint8_t most);

    [[noreturn]] void fail_above(std::uint64_t value, std::uint64_t most) const;
    void read(const TypeInfo& type, void* into);
    void read_leaf(Kind kind, void* into);
    void read_children(const TypeInfo& type, void* into);
    void read_map(const TypeInfo& type, void* into);
    Value fresh(const TypeInfo& type);

    // type_reader.cpp
    Binding& stored_type();
    Type part();
    Type define();
    Type define_record();
    Type define_enumeration();

    Catalog* catalog_;
    std::deque<Binding> types_;
    const char* start_ = nullptr;
    const char* next_ = nullptr;
    const char* end_ = nullptr;
    std::string_view place_;
    std::uint64_t offset_ = 0;
    std::uint64_t allowance_ = 0;
    std::uint32_t nesting_ = 0;  ///< The depth of nested `Value` fields.
    std::uint32_t defining_ = 0;
};

}  // namespace takt::detail
