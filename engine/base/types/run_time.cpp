// Types defined at run time. A record lays its fields out as a C++ struct would. An array, vector
// or optional holds `Elements`. A map is a vector of Values, in which keys and elements alternate.

#include "base/types/run_time.hpp"

#include "base/types/canonical.hpp"
#include "base/types/elements.hpp"

#include <takt/error.hpp>
#include <takt/value.hpp>

#include <algorithm>

namespace takt {
namespace {

using detail::Elements;
using detail::Member;
using detail::TypeInfo;
using Values = std::vector<Value>;

struct Choice {
    std::size_t index = 0;
    Value value;
};

constexpr std::size_t largest_value = std::size_t{1} << 30U;

Values& values_of(const void* self) {
    return detail::self_of<Values>(self);
}

const TypeInfo* add_part(TypeInfo& whole, const Type& part) {
    if (part.kind() == Kind::table) {
        throw Error{"table " + part.name() + " cannot be part of another type: use a map"};
    }
    whole.parts.push_back(detail::info_of(part).self.lock());
    return &detail::info_of(part);
}

Type publish(TypeInfo&& type) {
    detail::complete(type);
    if (type.footprint > largest_value) {
        throw Error{type.name + " is larger than 1 GiB: use a vector or a table"};
    }
    const auto shared = std::make_shared<TypeInfo>(std::move(type));
    shared->id =
        detail::make_id(reinterpret_cast<std::uintptr_t>(shared.get()) >> 4U, shared->name_hash);
    shared->run_time = true;
    shared->self = shared;
    return detail::type_from(*shared);
}

/// Constructs each field with `make`. If one throws, the fields built so far are destroyed.
template <class Make>
void build_fields(const TypeInfo& type, void* to, Make make) {
    const auto at = [&](std::size_t i) {
        return static_cast<std::byte*>(to) + type.members[i].offset;
    };
    std::size_t built = 0;
    try {
        for (; built != type.members.size(); ++built) {
            make(*type.members[built].type, at(built), type.members[built].offset);
        }
    } catch (...) {
        while (built-- != 0) {
            detail::destroy(*type.members[built].type, at(built));
        }
        throw;
    }
}

constexpr detail::Lifetime record_lifetime{
    [](const TypeInfo& type, void* to) {
        build_fields(type, to, [](const TypeInfo& part, void* field, std::size_t) {
            part.lifetime.construct(part, field);
        });
    },
    [](const TypeInfo& type, void* to, const void* from) {
        build_fields(type, to, [&](const TypeInfo& part, void* field, std::size_t offset) {
            detail::copy_construct(part, field, static_cast<const std::byte*>(from) + offset);
        });
    },
    [](const TypeInfo& type, void* to, void* from) {
        build_fields(type, to, [&](const TypeInfo& part, void* field, std::size_t offset) {
            part.lifetime.move(part, field, static_cast<std::byte*>(from) + offset);
        });
    },
    [](const TypeInfo& type, void* to, const void* from) {
        for (const Member& field : type.members) {
            detail::assign(*field.type, static_cast<std::byte*>(to) + field.offset,
                           static_cast<const std::byte*>(from) + field.offset);
        }
    },
    [](const TypeInfo& type, void* value) {
        for (const Member& field : type.members) {
            detail::destroy(*field.type, static_cast<std::byte*>(value) + field.offset);
        }
    },
};

TypeInfo sequence_of(Kind kind, const Type& element) {
    TypeInfo type = detail::basic_info<Elements>(kind);
    type.element = add_part(type, element);
    type.container = {
        [](const void* self) { return detail::self_of<Elements>(self).size(); },
        [](const void* self, std::size_t i) { return detail::self_of<Elements>(self).at(i); },
        [](const TypeInfo& info, void* self, std::size_t count) {
            detail::self_of<Elements>(self).resize(*info.element, count);
        },
    };
    return type;
}

void* emplace_pair(const TypeInfo& type, void* self, const void* key) {
    Values& values = values_of(self);
    std::size_t low = 0;
    std::size_t high = values.size() / 2;
    while (low != high) {
        const std::size_t middle = (low + high) / 2;
        const auto order = detail::compare(*type.key, values[2 * middle].data(), key);
        if (std::is_eq(order)) {
            return values[2 * middle + 1].edit().data();
        }
        if (std::is_lt(order)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    values.insert(
        values.begin() + static_cast<std::ptrdiff_t>(2 * low),
        {Value{detail::view_of(*type.key, key)}, Value{detail::type_from(*type.element)}});
    return values[2 * low + 1].edit().data();
}

template <int... Places>
Type decimal_with(int places, std::integer_sequence<int, Places...> /*unused*/) {
    constexpr std::array makers{&type_of<Decimal<Places>>...};
    if (places < 0 || places >= static_cast<int>(makers.size())) {
        throw Error{"a decimal has from 0 to 18 places, not " + std::to_string(places)};
    }
    return makers[static_cast<std::size_t>(places)]();
}

}  // namespace

Type Type::record(std::string name, const std::vector<Field>& fields) {
    TypeInfo type;
    type.name = std::move(name);
    type.trivial = true;
    type.lifetime = record_lifetime;
    for (const Field& field : fields) {
        const TypeInfo* part = add_part(type, field.type);
        const std::size_t offset = detail::align_up(type.size, part->alignment);
        type.members.push_back({field.name, part, offset});
        type.size = offset + part->size;
        type.alignment = std::max(type.alignment, part->alignment);
        type.trivial = type.trivial && part->trivial;
        type.move_may_throw = type.move_may_throw || part->move_may_throw;
    }
    type.size = detail::align_up(std::max<std::size_t>(type.size, 1), type.alignment);
    return publish(std::move(type));
}

Type detail::enumeration_of(std::string name, const TypeInfo& integer, std::vector<Member> values) {
    if (values.empty()) {
        throw Error{"enumeration " + name + " has no values: give it at least one"};
    }
    TypeInfo type = integer;
    type.kind = Kind::enumeration;
    type.name = std::move(name);
    type.element = &integer;
    type.members = std::move(values);
    return publish(std::move(type));
}

Type Type::enumeration(std::string name, const std::vector<std::string>& names) {
    std::vector<Member> values;
    values.reserve(names.size());
    for (const std::string& value : names) {
        values.push_back({value, nullptr, 0, static_cast<std::int64_t>(values.size())});
    }
    return detail::enumeration_of(std::move(name), detail::info_of<std::int32_t>(),
                                  std::move(values));
}

Type Type::array(const Type& element, std::size_t length) {
    TypeInfo type = sequence_of(Kind::array, element);
    type.length = length;
    type.container.resize = nullptr;
    type.lifetime.construct = [](const TypeInfo& self, void* to) {
        Elements elements;
        elements.resize(*self.element, self.length);
        ::new (to) Elements(std::move(elements));
    };
    return publish(std::move(type));
}

Type Type::vector(const Type& element) {
    return publish(sequence_of(Kind::vector, element));
}

Type Type::optional(const Type& element) {
    return publish(sequence_of(Kind::optional, element));
}

Type Type::map(const Type& key, const Type& value) {
    TypeInfo type = detail::basic_info<Values>(Kind::map);
    type.element = add_part(type, value);
    type.key = add_part(type, key);
    type.container = {
        [](const void* self) { return values_of(self).size() / 2; },
        [](const void* self, std::size_t i) { return values_of(self)[2 * i + 1].edit().data(); },
        [](const TypeInfo&, void* self, std::size_t) { values_of(self).clear(); },
        [](const void* self, std::size_t i) { return values_of(self)[2 * i].data(); },
        emplace_pair,
    };
    return publish(std::move(type));
}

Type Type::variant(const std::vector<Type>& alternatives) {
    if (alternatives.empty()) {
        throw Error{"a variant needs at least one alternative"};
    }
    TypeInfo type = detail::basic_info<Choice>(Kind::variant);
    for (const Type& alternative : alternatives) {
        type.members.push_back({{}, add_part(type, alternative)});
    }
    type.lifetime.construct = [](const TypeInfo& self, void* to) {
        ::new (to) Choice{0, Value{Type{*self.members.front().type}}};
    };
    type.container.count = [](const void* self) { return detail::self_of<Choice>(self).index; };
    type.container.child = [](const void* self, std::size_t) {
        return detail::self_of<Choice>(self).value.edit().data();
    };
    type.container.resize = [](const TypeInfo& info, void* self, std::size_t index) {
        detail::self_of<Choice>(self) = {index, Value{Type{*info.members[index].type}}};
    };
    return publish(std::move(type));
}

Type Type::table(std::string name, const Type& key, const Type& value) {
    TypeInfo type;
    type.kind = Kind::table;
    type.name = std::move(name);
    type.key = add_part(type, key);
    type.element = add_part(type, value);
    return publish(std::move(type));
}

Type Type::decimal(int places) {
    return decimal_with(places, std::make_integer_sequence<int, 19>{});
}

}  // namespace takt
