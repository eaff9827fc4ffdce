#include <takt/detail/type_info.hpp>

#include "base/types/digest.hpp"
#include "base/types/key_words.hpp"
#include "base/types/numbers.hpp"

#include <takt/detail/reflect.hpp>
#include <takt/error.hpp>
#include <takt/text.hpp>
#include <takt/value.hpp>

#include <algorithm>

namespace takt::detail {
namespace {

std::string derived_name(const TypeInfo& type) {
    switch (type.kind) {
        case Kind::decimal:
            return "decimal<" + std::to_string(type.places) + ">";
        case Kind::array:
            return "array<" + type.element->name + ", " + std::to_string(type.length) + ">";
        case Kind::vector:
            return "vector<" + type.element->name + ">";
        case Kind::map:
            return "map<" + type.key->name + ", " + type.element->name + ">";
        case Kind::optional:
            return "optional<" + type.element->name + ">";
        case Kind::variant:
            return "variant<" + join(names_of(type.members)) + ">";
        default:
            throw Error{"a record, enumeration or table needs a name"};
    }
}

bool is_packed(const TypeInfo& type) {
    if (type.kind == Kind::array) {
        return type.trivial && type.element->packed && type.length != 0;
    }
    if (type.kind == Kind::record) {
        std::size_t end = 0;
        for (const Member& field : type.members) {
            if (!field.type->packed || field.offset != end) {
                return false;
            }
            end += field.type->size;
        }
        return end == type.size;
    }
    return type.kind <= Kind::enumeration && type.kind != Kind::string;
}

void find_floats(TypeInfo& type) {
    const auto add_part = [&](const TypeInfo& part, std::size_t offset) {
        for (FloatRun run : part.floats) {
            run.offset += offset;
            FloatRun* last = type.floats.empty() ? nullptr : &type.floats.back();
            if (last != nullptr && last->kind == run.kind &&
                last->offset + last->size == run.offset) {
                last->size += run.size;
            } else {
                type.floats.push_back(run);
            }
        }
    };
    if (is_float(type.kind)) {
        type.floats = {{type.kind, 0, type.size}};
    } else if (type.kind == Kind::record) {
        for (const Member& field : type.members) {
            add_part(*field.type, field.offset);
        }
    }
    for (std::size_t i = 0; i != type.length; ++i) {
        add_part(*type.element, i * type.element->size);
    }
}

void measure(TypeInfo& type) {
    const auto capped = [](UInt128 amount) {
        return static_cast<std::uint64_t>(std::min(amount, UInt128{1} << 62U));
    };
    std::uint64_t shape = digest_words({type.name_hash, static_cast<std::uint64_t>(type.kind)});
    const auto add_part = [&](const TypeInfo* part) {
        if (part != nullptr) {
            shape = digest_words({shape, part->shape_hash});
            type.depth = std::max(type.depth, part->depth + 1);
        }
    };
    add_part(type.key);
    add_part(type.element);
    UInt128 min_encoded_size = 0;
    UInt128 owned = 0;
    for (const Member& member : type.members) {
        add_part(member.type);
        shape =
            digest_words({shape, digest(member.name), static_cast<std::uint64_t>(member.value)});
        if (type.kind == Kind::record) {
            min_encoded_size += member.type->min_encoded_size;
            owned += member.type->footprint;
        }
    }
    if (type.kind == Kind::array) {
        min_encoded_size = UInt128{type.element->min_encoded_size} * type.length;
        owned = UInt128{type.element->footprint} * type.length;
    } else if (type.kind == Kind::variant) {
        owned = type.members.front().type->footprint;
    }
    type.shape_hash = shape;
    type.min_encoded_size = std::max<std::uint64_t>(capped(min_encoded_size), 1);
    type.footprint = capped(owned + type.size);
}

void find_entities(TypeInfo& type) {
    if (type.kind == Kind::entity) {
        type.entity_offsets = {0};
    }
    for (std::size_t i = 0; type.kind == Kind::record && i != type.members.size(); ++i) {
        const Member& field = type.members[i];
        if (field.type->has_entity && field.type->entity_offsets.empty()) {
            return type.entity_offsets.clear();
        }
        for (const std::size_t offset : field.type->entity_offsets) {
            type.entity_offsets.push_back(field.offset + offset);
        }
    }
}

void check_names(const TypeInfo& type) {
    std::vector<std::string> names = names_of(type.members);
    std::ranges::sort(names);
    if (!names.empty() && names.front().empty()) {
        throw Error{"type " + in_quotes(type.name) + " has a part without a name: name it"};
    }
    if (const auto twice = std::ranges::adjacent_find(names); twice != names.end()) {
        throw Error{"type " + in_quotes(type.name) + " has two parts named " + in_quotes(*twice) +
                    ": rename one"};
    }
}

template <class T>
const TypeInfo* built_in(const char* name) {
    TypeInfo type = basic_info<T>(built_in_kind<T>());
    type.name = name;
    return &keep_forever(std::move(type));
}

}  // namespace

void complete(TypeInfo& type) {
    const auto holds_entity = [](const TypeInfo* part) {
        return part != nullptr && part->has_entity;
    };
    type.has_entity =
        type.kind == Kind::entity || holds_entity(type.element) || holds_entity(type.key);
    for (Member& member : type.members) {
        type.has_entity = type.has_entity || holds_entity(member.type);
        if (type.kind == Kind::variant) {
            member.name = member.type->name;
        }
    }
    if (type.name.empty()) {
        type.name = derived_name(type);
    }
    check_names(type);
    type.name_hash = digest(type.name);
    measure(type);
    find_entities(type);
    type.is_small = type.trivial && type.size <= 16;
    type.packed = is_packed(type);
    if (type.packed) {
        find_floats(type);
    }
    type.plain = type.packed && type.floats.empty();
    for (const Member& field : type.members) {
        if (type.kind == Kind::record && field.offset < 256) {
            type.type_at.resize(std::max(type.type_at.size(), field.offset + 1));
            type.type_at[field.offset] = field_at(type, field.offset).type;
        }
    }
    if (type.kind == Kind::table) {
        type.key_layout = layout_of(*type.key);
    }
}

std::string_view spelling_in(std::string_view pretty) {
    const std::size_t start = pretty.find("T = ") + 4;
    return pretty.substr(start, std::min(pretty.find(';', start), pretty.size() - 1) - start);
}

bool is_file_local(std::string_view spelling) {
    return spelling.find_first_of("({") != std::string_view::npos;
}

// Compilers spell template arguments differently, so the id uses the type's parts in their place.
const TypeInfo& keep_forever(TypeInfo&& type, std::string_view pretty, std::string_view file) {
    complete(type);
    const std::string_view spelling = pretty.empty() ? "" : spelling_in(pretty);
    const auto id_of = [](const TypeInfo* part) { return part == nullptr ? 0 : part->id; };
    TypeId id = digest_words({digest(spelling.substr(0, spelling.find('<'))),
                              digest(is_file_local(spelling) ? file : ""), type.shape_hash,
                              type.size, id_of(type.key), id_of(type.element)});
    for (const Member& member : type.members) {
        id = digest_words({id, member.offset, id_of(member.type)});
    }
    type.id = make_id(id, type.name_hash);
    return *new TypeInfo{std::move(type)};
}

const TypeInfo& built_in_info(Kind kind) {
    static const std::array types{
        built_in<bool>("bool"),           built_in<std::int8_t>("i8"),
        built_in<std::int16_t>("i16"),    built_in<std::int32_t>("i32"),
        built_in<std::int64_t>("i64"),    built_in<std::uint8_t>("u8"),
        built_in<std::uint16_t>("u16"),   built_in<std::uint32_t>("u32"),
        built_in<std::uint64_t>("u64"),   built_in<float>("f32"),
        built_in<double>("f64"),          built_in<Fixed>("fixed"),
        built_in<Entity>("entity"),       built_in<std::string>("string"),
        built_in<std::monostate>("none"),
    };
    return **std::ranges::find(types, kind, &TypeInfo::kind);
}

const Member& field_at(const TypeInfo& record, std::size_t offset) {
    const auto field = std::ranges::find(record.members, offset, &Member::offset);
    if (record.kind != Kind::record || field == record.members.end()) {
        throw Error{"that member is not a described field of " + record.name};
    }
    return *field;
}

const Member& member_named(const TypeInfo& type, std::string_view name) {
    const auto member = std::ranges::find(type.members, name, &Member::name);
    if (member == type.members.end()) {
        const char* what = type.kind == Kind::enumeration ? "value"
                           : type.kind == Kind::variant   ? "alternative"
                                                          : "field";
        throw Error{type.name + " has no " + what + " " + in_quotes(name) + ": " +
                    nearest_of(name, names_of(type.members))};
    }
    return *member;
}

}  // namespace takt::detail
