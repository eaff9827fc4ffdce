#include "persistence/encoder.hpp"

#include "base/types/children.hpp"

#include <cmath>
#include <limits>

namespace takt::detail {
namespace {

/// Zigzag encoding maps small numbers of either sign to small unsigned numbers.
template <class Unsigned, class Signed>
Unsigned zigzag(Signed value) {
    return (static_cast<Unsigned>(value) << 1U) ^ (value < 0 ? ~Unsigned{0} : 0);
}

}  // namespace

[[gnu::always_inline]] inline void Encoder::leaf(Kind kind, const void* value) {
    if (kind == Kind::entity) {
        return entity(load<Entity>(value));
    }
    with_number(kind == Kind::boolean ? Kind::u8 : kind, [&]<class Number>(Number /*unused*/) {
        const auto amount = load<Number>(value);
        if constexpr (std::is_floating_point_v<Number>) {
            fixed(std::isnan(amount) ? std::numeric_limits<Number>::quiet_NaN() : amount);
        } else if constexpr (sizeof amount == 1) {
            fixed(amount);
        } else if constexpr (sizeof amount == 16) {
            const auto bits = zigzag<UInt128>(amount);
            bits <= UINT64_MAX ? number(static_cast<std::uint64_t>(bits)) : number(bits);
        } else if constexpr (std::is_signed_v<Number>) {
            number(zigzag<std::uint64_t>(amount));
        } else {
            number(std::uint64_t{amount});
        }
    });
}

void Encoder::type(const TypeInfo& type) {
    if (last_type_.first != type.shape_hash) {
        const auto known = type_numbers_.find(type.shape_hash);
        if (known == type_numbers_.end()) {
            define(type);
            return;
        }
        last_type_ = *known;
    }
    number(last_type_.second);
}

void Encoder::define(const TypeInfo& defined) {
    const Kind kind = defined.kind;
    if (defined.depth >= max_nesting) {
        throw Error{defined.name + " nests more than 100 deep, so it cannot be stored"};
    }
    byte(0);
    byte(static_cast<std::uint8_t>(kind));
    if (kind == Kind::record || kind == Kind::enumeration || kind == Kind::table) {
        text(defined.name);
    } else if (kind == Kind::decimal || kind == Kind::array) {
        number(kind == Kind::array ? defined.length : static_cast<std::size_t>(defined.places));
    }
    for (const TypeInfo* part : {defined.key, defined.element}) {
        if (part != nullptr) {
            type(*part);
        }
    }
    if (kind == Kind::record || kind == Kind::enumeration || kind == Kind::variant) {
        number(defined.members.size());
    }
    for (const Member& member : defined.members) {
        if (kind != Kind::variant) {
            text(member.name);
        }
        kind == Kind::enumeration ? leaf(Kind::i64, &member.value) : type(*member.type);
    }
    type_numbers_.emplace(defined.shape_hash, type_numbers_.size() + 1);
}

void Encoder::value(const TypeInfo& type, const void* data) {
    if (type.kind == Kind::record && !type.members.empty()) {
        for (const Member& field : type.members) {
            const void* part = static_cast<const std::byte*>(data) + field.offset;
            field.type->kind <= Kind::entity ? leaf(field.type->kind, part)
                                             : value(*field.type, part);
        }
    } else if (has_children(type.kind)) {
        children(type, data);
    } else if (type.kind == Kind::string) {
        text(*static_cast<const std::string*>(data));
    } else if (type.kind == Kind::any) {
        const auto& held = *static_cast<const Value*>(data);
        byte(held ? 1 : 0);
        if (held) {
            typed_value(held);
        }
    } else {
        leaf(type.kind == Kind::enumeration ? type.element->kind : type.kind, data);
    }
}

// An empty record or array takes a byte too, so that no count can exceed the bytes that follow it.
void Encoder::children(const TypeInfo& type, const void* data) {
    const std::size_t count = child_count(type, data);
    if (type.kind != Kind::array || count == 0) {
        number(type.kind == Kind::variant ? type.container.count(data) : count);
    }
    if ((type.kind == Kind::array || type.kind == Kind::vector) && count != 0 &&
        (type.element->kind == Kind::i8 || type.element->kind == Kind::u8)) {
        return raw({static_cast<const char*>(child_of(type, data, 0)), count});
    }
    for (std::size_t i = 0; i != count; ++i) {
        if (type.kind == Kind::map) {
            value(*type.key, type.container.key(data, i));
        }
        value(child_type(type, data, i), child_of(type, data, i));
    }
}

}  // namespace takt::detail
