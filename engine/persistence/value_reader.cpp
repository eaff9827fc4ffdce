#include "persistence/value_reader.hpp"

#include "base/types/children.hpp"
#include "persistence/catalog.hpp"

namespace takt::detail {

void ValueReader::open(std::string_view bytes, std::string_view place, std::uint64_t offset) {
    start_ = next_ = bytes.data();
    end_ = next_ + bytes.size();
    place_ = place;
    offset_ = offset;
    allowance_ = std::min<std::uint64_t>(
        (std::uint64_t{256} << 20U) + std::uint64_t{4096} * bytes.size(), SIZE_MAX / 4);
    nesting_ = defining_ = 0;
}

void ValueReader::fail(const std::string& problem) const {
    throw Error{std::string{place_} + ": damaged in the section at byte " +
                std::to_string(offset_) + ", " + std::to_string(next_ - start_) +
                " bytes in: " + problem};
}

void ValueReader::fail_above(std::uint64_t value, std::uint64_t most) const {
    fail(std::to_string(value) + " stands where at most " + std::to_string(most) + " can");
}

void ValueReader::expect_end() const {
    if (left() != 0) {
        fail(std::to_string(left()) + " bytes are left over");
    }
}

std::uint64_t ValueReader::last_bits(std::uint8_t most) {
    const std::uint8_t bits = byte();
    if (bits > most) {
        fail("a number is too large");
    }
    return bits;
}

std::size_t ValueReader::count(std::uint64_t each) {
    const std::uint64_t claimed = number();
    if (UInt128{claimed} * each > left() || !std::in_range<std::size_t>(claimed)) {
        fail("a count of " + std::to_string(claimed) + " does not fit in the " +
             std::to_string(left()) + " bytes that follow");
    }
    return static_cast<std::size_t>(claimed);
}

void ValueReader::spend(const TypeInfo& type, std::uint64_t count) {
    if (type.run_time) {
        spend_bytes(UInt128{type.footprint} * count);
    }
}

void ValueReader::spend_bytes(UInt128 bytes) {
    if (bytes > allowance_) {
        fail("its types would take over 4,096 times its size in memory");
    }
    allowance_ -= static_cast<std::uint64_t>(bytes);
}

[[gnu::always_inline]] inline void ValueReader::read_leaf(Kind kind, void* into) {
    const auto put = [&](auto value) { std::memcpy(into, &value, sizeof value); };
    if (kind == Kind::entity) {
        return put(entity());
    }
    if (kind == Kind::boolean) {
        return put(flag());
    }
    with_number(kind, [&]<class Number>(Number /*unused*/) {
        if constexpr (std::is_floating_point_v<Number> || sizeof(Number) == 1) {
            put(fixed<Number>());
        } else if constexpr (sizeof(Number) == 16) {
            const UInt128 bits = number<UInt128>();
            put((bits >> 1U) ^ (0 - (bits & 1U)));
        } else {
            const std::uint64_t bits = number_up_to(UINT64_MAX >> (64 - 8 * sizeof(Number)));
            put(static_cast<Number>(std::is_signed_v<Number> ? (bits >> 1U) ^ (0 - (bits & 1U))
                                                             : bits));
        }
    });
}

void ValueReader::read(const TypeInfo& type, void* into) {
    if (type.kind == Kind::record && !type.members.empty()) {
        for (const Member& field : type.members) {
            void* part = static_cast<std::byte*>(into) + field.offset;
            field.type->kind <= Kind::entity ? read_leaf(field.type->kind, part)
                                             : read(*field.type, part);
        }
    } else if (type.kind == Kind::map) {
        read_map(type, into);
    } else if (has_children(type.kind)) {
        read_children(type, into);
    } else if (type.kind == Kind::string) {
        *static_cast<std::string*>(into) = text();
    } else if (type.kind == Kind::any) {
        if (++nesting_ > 1) {
            fail("a result holds a result");
        }
        *static_cast<Value*>(into) = flag() ? typed_value(false) : Value{};
        --nesting_;
    } else {
        read_leaf(type.kind == Kind::enumeration ? type.element->kind : type.kind, into);
    }
}

void ValueReader::read_children(const TypeInfo& type, void* into) {
    std::size_t children = type.length;
    if (type.kind == Kind::variant) {
        const std::size_t index = size_up_to(type.members.size() - 1);
        if (type.members[index].type->min_encoded_size > left()) {
            fail("it ends too soon");
        }
        spend(*type.members[index].type, 1);
        type.container.resize(type, into, index);
        children = 1;
    } else if (type.kind == Kind::vector || type.kind == Kind::optional) {
        children = count(type.element->min_encoded_size);
        if (type.kind == Kind::optional && children > 1) {
            fail_above(children, 1);
        }
        spend(*type.element, children);
        type.container.resize(type, into, children);
    } else if (children == 0) {
        number_up_to(0);
    }
    for (std::size_t i = 0; i != children; ++i) {
        read(child_type(type, into, i), child_of(type, into, i));
    }
}

void ValueReader::read_map(const TypeInfo& type, void* into) {
    const std::size_t size = count(type.key->min_encoded_size + type.element->min_encoded_size);
    spend(*type.element, size);
    type.container.resize(type, into, 0);
    for (std::size_t i = 0; i != size; ++i) {
        const Value key = value(*type.key, *type.key);
        read(*type.element, type.container.emplace(type, into, key.data()));
        if (type.container.count(into) != i + 1) {
            fail("a map has one key twice");
        }
    }
}

Value ValueReader::fresh(const TypeInfo& type) {
    if (type.min_encoded_size > left()) {
        fail("a value of " + type.name + " does not fit in the bytes that follow");
    }
    spend(type, 1);
    return Value{type_from(type)};
}

Value ValueReader::value(const TypeInfo& stored, const TypeInfo& target) {
    Value result;
    value(stored, target, result);
    return result;
}

void ValueReader::value(const TypeInfo& stored, const TypeInfo& target, Value& scratch) {
    if (stored.shape_hash == target.shape_hash) {
        if (!scratch || &info_of(scratch) != &target) {
            scratch = fresh(target);
        } else {
            spend(target, 1);
        }
        read(target, scratch.edit().data());
        return;
    }
    const Value old = value(stored, stored);
    scratch = Value{type_from(target)};
    try {
        catalog_->convert(old, scratch.edit());
    } catch (const Error& error) {
        throw Error{std::string{place_} + ": a stored " + stored.name +
                    " cannot be converted: " + error.what()};
    }
}

Value ValueReader::typed_value(bool needed) {
    const Binding& binding = type(needed);
    if (binding.stored.kind() == Kind::table) {
        fail("a table stands where a value should");
    }
    Value result =
        value(info_of(binding.stored), info_of((binding.target ? binding.target : binding.stored)));
    return binding.target ? std::move(result) : Value{};
}

}  // namespace takt::detail
