#pragma once

#include "format/encoder.hpp"

#include <deque>

namespace takt::detail {

class Catalog;

/// A type as a file describes it, and what its values are read into.
struct Binding {
    Type stored;
    Type target{};  ///< Empty if the schedule forgets it.
    bool bound = false;
    bool known = false;  ///< The catalog has it, or forgets it.
};

/// Reads what an `Encoder` wrote, and trusts none of it. Every fault throws `Error` with its place.
/// Invariant: no count is believed beyond the bytes that are left.
class ValueReader {
public:
    /// Without a catalog, values come in the file's own types, defined at run time.
    explicit ValueReader(Catalog* catalog) : catalog_{catalog} {}

    /// Goes on to other bytes, and keeps the types that it has met. `place` starts each message.
    void open(std::string_view bytes, std::string_view place, std::uint64_t offset);
    void forget_types() { types_.clear(); }
    void use(Catalog* catalog) { catalog_ = catalog; }

    std::uint8_t byte() { return fixed<std::uint8_t>(); }
    bool flag() { return number_up_to(1) != 0; }

    std::uint64_t number() {
        std::uint64_t value = 0;
        for (unsigned shift = 0; shift != 63 && next_ != end_; shift += 7) {
            const auto part = static_cast<std::uint8_t>(*next_++);
            value |= std::uint64_t{part & 0x7FU} << shift;
            if (part < 0x80) {
                return value;
            }
        }
        return value | last_bits(1) << 63U;
    }

    std::uint64_t number_up_to(std::uint64_t most) {
        const std::uint64_t value = number();
        if (value > most) [[unlikely]] {
            fail_above(value, most);
        }
        return value;
    }

    /// How many things follow, each of at least `each` bytes.
    std::size_t count(std::uint64_t each = 1);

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

    /// A type and its counterpart in the catalog. One that has none there is an error if `needed`,
    /// and else stands for itself.
    const Binding& type(bool needed);

    /// A value of `stored` as one of `target`, which are the types of a binding or the same part of
    /// each.
    Value value(const TypeInfo& stored, const TypeInfo& target);

    /// The same, for values that can replace one another in `scratch`.
    void value(const TypeInfo& stored, const TypeInfo& target, Value& scratch);

    /// Empty if its type is forgotten.
    Value typed_value(bool needed);

    /// Counts memory that the file's own types take, and refuses an amount out of all proportion.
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
    UInt128 wide_number();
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
    std::uint32_t nesting_ = 0;  ///< Of results.
    std::uint32_t defining_ = 0;
};

/// A value as one of `type`, which has the same shape but may have been defined by itself.
inline Value same_in(const TypeInfo& type, ValueView value) {
    Encoder out;
    out.value(info_of(value), value.data());
    ValueReader in{nullptr};
    in.open(out.bytes(), type.name, 0);
    return in.value(type, type);
}

}  // namespace takt::detail
