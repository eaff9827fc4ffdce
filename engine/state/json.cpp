// Written by hand because a JSON library holds numbers as doubles, and a Decimal must stay exact.

#include <takt/json.hpp>

#include "base/types/children.hpp"
#include "base/utf8.hpp"
#include "state/json_parts.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>
#include <ostream>

namespace takt {
namespace {

void write_key(std::string& out, std::string_view key) {
    if (!out.ends_with('{')) {
        out += ',';
    }
    JsonObject::append_string(out, key);
    out += ':';
}

void write_value(std::string& out, const detail::TypeInfo& type, const void* value,
                 const detail::Omits* omits);

void write_value(std::string& out, ValueView value, const detail::Omits* omits = nullptr) {
    value ? write_value(out, detail::info_of(value), value.data(), omits) : void(out += "null");
}

void write_pair(std::string& out, ValueView key, ValueView value,
                const detail::Omits* omits = nullptr) {
    out += '[';
    write_value(out, key);
    out += ',';
    write_value(out, value, omits);
    out += ']';
}

void write_children(std::string& out, const detail::TypeInfo& type, const void* value,
                    const detail::Omits* omits) {
    const bool named = type.kind == Kind::record || type.kind == Kind::variant;
    out += named ? '{' : '[';
    for (std::size_t i = 0, count = child_count(type, value); i != count; ++i) {
        if (omits != nullptr && type.kind == Kind::record &&
            (*omits)(view_of(type, value), type.members[i])) {
            continue;
        }
        const detail::TypeInfo& part = child_type(type, value, i);
        if (named) {
            write_key(out, type.kind == Kind::record ? type.members[i].name : part.name);
        } else if (i != 0) {
            out += ',';
        }
        if (type.kind == Kind::map) {
            write_pair(out, view_of(*type.key, type.container.key(value, i)),
                       view_of(part, child_of(type, value, i)), omits);
        } else {
            write_value(out, part, child_of(type, value, i), omits);
        }
    }
    out += named ? '}' : ']';
}

void write_integer(std::string& out, detail::Int128 number) {
    if (number >= 0 && number < 10) {
        out += static_cast<char>('0' + number);
        return;
    }
    const fmt::format_int digits = number < 0 ? fmt::format_int{static_cast<std::int64_t>(number)}
                                              : fmt::format_int{static_cast<std::uint64_t>(number)};
    out.append(digits.data(), digits.size());
}

void write_value(std::string& out, const detail::TypeInfo& type, const void* value,
                 const detail::Omits* omits) {
    const Kind kind = type.kind;
    if (is_integer(kind)) {
        write_integer(out, detail::load_units(kind, value));
    } else if (kind == Kind::string) {
        JsonObject::append_string(out, *static_cast<const std::string*>(value));
    } else if ((kind == Kind::optional && child_count(type, value) == 0) ||
               (kind == Kind::entity && !detail::load<Entity>(value))) {
        out += "null";
    } else if (kind == Kind::optional) {
        write_value(out, *type.element, child_of(type, value, 0), omits);
    } else if (kind == Kind::any) {
        write_value(out, *static_cast<const Value*>(value), omits);
    } else if (has_children(kind)) {
        write_children(out, type, value, omits);
    } else if (kind > Kind::decimal ||
               (is_float(kind) && !std::isfinite(detail::load_float(kind, value)))) {
        JsonObject::append_string(out, to_string(view_of(type, value)));
    } else {
        out += to_string(view_of(type, value));
    }
}

void print_entities(std::ostream& out, const World& world) {
    const std::vector<Type> components = world.types(Role::component);
    const char* separator = "\n";
    world.each([&](Entity entity) {
        std::string line = "  {\"id\":" + to_json(ValueView::of(entity));
        if (const std::string_view name = world.name_of(entity); !name.empty()) {
            write_key(line, "name");
            JsonObject::append_string(line, name);
        }
        line += ",\"components\":{";
        for (const Type& type : components) {
            if (const ValueView row = world.try_get(Address::component(type, entity))) {
                write_key(line, type.name());
                write_value(line, row);
            }
        }
        out << std::exchange(separator, ",\n") << line << "}}";
    });
}

void print_tables(std::ostream& out, const World& world) {
    const char* table_separator = "\n";
    for (const Type& type : world.types(Role::table)) {
        out << std::exchange(table_separator, ",\n") << "  " << to_json(ValueView::of(type.name()))
            << ":[";
        const char* separator = "\n";
        for (const auto& [key, value] : world.table(type)) {
            std::string line;
            write_pair(line, key, value);
            out << std::exchange(separator, ",\n") << "    " << line;
        }
        out << ']';
    }
}

}  // namespace

void JsonObject::append_string(std::string& out, std::string_view text) {
    const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
    out += '"';
    if (std::ranges::all_of(text, is_plain)) {
        out += std::exchange(text, {});
    }
    while (!text.empty()) {
        const auto lead = static_cast<unsigned char>(text[0]);
        const std::size_t length =
            is_plain(text[0])
                ? static_cast<std::size_t>(std::ranges::find_if_not(text, is_plain) - text.begin())
                : detail::utf8_length(text);
        if (lead == '"' || lead == '\\') {
            out += {'\\', text[0]};
        } else if (lead < 0x20U || length == 0) {  // Treat an invalid byte as Latin-1.
            out += fmt::format("\\u{:04x}", lead);
        } else {
            out += text.substr(0, length);
        }
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    out += '"';
}

std::string to_json(ValueView value) {
    std::string out;
    write_value(out, value);
    return out;
}

std::string detail::json_without(ValueView value, const Omits& omits) {
    std::string out;
    write_value(out, value, &omits);
    return out;
}

void write_json(std::ostream& out, const World& world) {
    out << '{';
    detail::write_json_members(out, world);
    out << "}\n";
}

void detail::write_json_members(std::ostream& out, const World& world) {
    std::string resources = "{";
    for (const Type& type : world.types(Role::resource)) {
        write_key(resources, type.name());
        write_value(resources, world.try_get(Address::resource(type)));
    }
    out << "\"tick\":" << std::to_string(world.tick()) << ",\n\"resources\":" << resources
        << "},\n\"entities\":[";
    print_entities(out, world);
    out << "],\n\"tables\":{";
    print_tables(out, world);
    out << '}';
}

}  // namespace takt
