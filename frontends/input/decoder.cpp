#include "input/decoder.hpp"

#include <takt/error.hpp>
#include <takt/text.hpp>

#include <algorithm>
#include <limits>

namespace takt::frontend {
namespace {

using Form = UntypedValue::Form;

void require_form(const UntypedValue& untyped, Form form, ValueView into) {
    if (untyped.form != form) {
        throw Error{into.type().name() + " is written as a JSON " +
                    (form == Form::list ? "list" : "object")};
    }
}

std::string normalised(std::string_view name) {
    return std::ranges::all_of(name, [](char c) { return is_visible_ascii(c); })
               ? std::string{name}
               : composed(single_spaced(name));
}

bool store_non_finite(std::string_view text, ValueRef into) {
    const std::string word = ascii_lower(text);
    if (!is_float(into.kind()) || (word != "nan" && word != "inf" && word != "-inf")) {
        return false;
    }
    using Limits = std::numeric_limits<float>;
    const float number = word == "nan"   ? Limits::quiet_NaN()
                         : word == "inf" ? Limits::infinity()
                                         : -Limits::infinity();
    into.assign(into.kind() == Kind::f32 ? Value::of(number) : Value::of(double{number}));
    return true;
}

/// Runs `decode`, and prefixes any `Error` with the name of the part that was being decoded.
template <class Decode>
void within(const std::string& part, Decode decode) {
    try {
        decode();
    } catch (const Error& error) {
        throw Error{part + ": " + error.what()};
    }
}

}  // namespace

std::string name_in(std::string_view text) {
    std::string name = normalised(text);
    if (std::ranges::any_of(name, [](char c) { return static_cast<unsigned char>(c) < ' '; })) {
        throw Error{"the name " + in_quotes(name) + " holds a control character"};
    }
    return name;
}

std::string folded(std::string_view name) {
    std::string result = ascii_lower(normalised(name));
    std::erase_if(result, [](char c) { return c == ' ' || c == '_' || c == '-'; });
    return result;
}

std::optional<DecimalMark> mark_beside_commas(std::string_view text, bool whole) {
    return whole || text.find('.') != std::string_view::npos ? std::optional{DecimalMark::point}
                                                             : std::nullopt;
}

void Decoder::decode(const UntypedView& untyped, ValueRef into) const {
    const Kind kind = into.kind();
    const bool is_as_written =
        is_number(kind) ? untyped.form == Form::number || is_plain_number(untyped.text, chosen_mark)
                        : kind == Kind::string && untyped.form <= Form::boolean;
    if (is_as_written) {
        into.parse(untyped.text);
    } else {
        interpret(untyped, into);
    }
}

/// Decodes a value whose text cannot be passed to `ValueRef::parse` unchanged.
void Decoder::interpret(const UntypedView& untyped, ValueRef into) const {
    const Kind kind = into.kind();
    if (kind == Kind::optional) {
        // Unquoted cells are trimmed, so a cell that holds only spaces was quoted on purpose.
        const bool is_spaces = untyped.form == Form::cell && !untyped.text.empty();
        into.resize(
            !is_blank(untyped) || (is_spaces && into.type().element().kind() == Kind::string) ? 1
                                                                                              : 0);
        if (into.size() != 0) {
            decode(untyped, into.at(0));
        }
    } else if (kind == Kind::entity && untyped.form == Form::null && takes_null_entity) {
        into.as<Entity>() = {};
    } else if (is_blank(untyped) ||
               (untyped.form == Form::string && trimmed(untyped.text).empty())) {
        throw Error{std::string{"there is nothing here, but "} +
                    (kind == Kind::entity ? "a name"
                     : is_number(kind)    ? "a number"
                                          : "a value") +
                    " is needed"};
    } else if (has_children(kind)) {
        if (untyped.whole != nullptr && untyped.form != Form::cell) {
            decode_composite(*untyped.whole, into);
        } else {
            decode_composite(
                untyped.form == Form::cell ? parse_json(untyped.text) : UntypedValue{untyped.form},
                into);
        }
    } else if (untyped.form >= Form::list ||
               (untyped.form == Form::boolean && kind != Kind::boolean)) {
        throw Error{"a JSON list, object or boolean cannot be read as " + into.type().name()};
    } else if (kind == Kind::entity) {
        into.as<Entity>() = find_entity(name_in(untyped.text));
    } else if (is_number(kind)) {
        decode_number(untyped, into);
    } else {
        into.parse(trimmed(untyped.text));
    }
}

void Decoder::decode_number(const UntypedView& untyped, ValueRef into) const {
    if (takes_non_finite && store_non_finite(untyped.text, into)) {
        return;
    }
    const WrittenNumber number{untyped.text};
    std::optional<DecimalMark> mark = chosen_mark ? chosen_mark : number.evidence();
    if (!mark && number.ambiguous()) {
        mark = infer_mark(untyped.text, is_integer(into.kind()));
        if (!mark) {
            throw Error{
                in_quotes(untyped.text) + " could mean " + number.plain(DecimalMark::point) +
                " or " + number.plain(DecimalMark::comma) +
                ": write it without a thousands separator, or give --decimal-mark point or comma"};
        }
    }
    if (!number.follows(mark.value_or(DecimalMark::point))) {
        const char* convention =
            mark == DecimalMark::point ? " with a decimal point" : " with a decimal comma";
        throw Error{in_quotes(untyped.text) + " is not a number" +
                    (number.evidence() ? convention : "")};
    }
    into.parse(number.plain(mark.value_or(DecimalMark::point)));
}

void Decoder::decode_composite(const UntypedValue& untyped, ValueRef into) const {
    switch (into.kind()) {
        case Kind::record:
            decode_record(untyped, into);
            break;
        case Kind::map:
            decode_map(untyped, into);
            break;
        case Kind::variant:
            if (untyped.keys.size() != 1) {
                throw Error{into.type().name() + " is written as a JSON object with one key"};
            }
            within(untyped.keys[0],
                   [&] { decode(untyped.items[0], into.select(untyped.keys[0])); });
            break;
        default:
            decode_list(untyped, into);
    }
}

void Decoder::decode_record(const UntypedValue& untyped, ValueRef into) const {
    require_form(untyped, Form::object, into);
    for (const std::string& key : untyped.keys) {
        static_cast<void>(into[key]);
    }
    for (std::size_t i = 0; i != into.size(); ++i) {
        const std::string& name = into.name_at(i);
        const ValueRef field = into.at(i);
        const auto key = std::ranges::find(untyped.keys, name);
        within(name, [&] {
            if (std::count(key, untyped.keys.end(), name) > 1) {
                throw Error{"the key is given twice"};
            }
            const auto position = static_cast<std::size_t>(key - untyped.keys.begin());
            // A missing entity field is an error, even where an explicit null is accepted.
            const UntypedValue missing{field.kind() == Kind::entity ? Form::cell : Form::null};
            decode(key == untyped.keys.end() ? missing : untyped.items[position], field);
        });
    }
}

void Decoder::decode_list(const UntypedValue& untyped, ValueRef into) const {
    require_form(untyped, Form::list, into);
    if (into.kind() == Kind::vector) {
        into.resize(untyped.items.size());
    } else if (into.size() != untyped.items.size()) {
        throw Error{into.type().name() + " cannot be read from a list of " +
                    std::to_string(untyped.items.size())};
    }
    for (std::size_t i = 0; i != untyped.items.size(); ++i) {
        within("item " + std::to_string(i + 1), [&] { decode(untyped.items[i], into.at(i)); });
    }
}

// A map is either an object, or a list of [key, value] pairs as `to_json` writes it.
void Decoder::decode_map(const UntypedValue& untyped, ValueRef into) const {
    if (untyped.form != Form::list) {
        require_form(untyped, Form::object, into);
    }
    into.resize(0);
    for (std::size_t i = 0; i != untyped.items.size(); ++i) {
        within("entry " + std::to_string(i + 1), [&] {
            const UntypedValue& item = untyped.items[i];
            const bool paired = untyped.form == Form::list;
            if (paired && (item.form != Form::list || item.items.size() != 2)) {
                throw Error{"expected [key, value]"};
            }
            Value key{into.type().key()};
            decode(paired ? item.items[0] : UntypedValue{Form::string, untyped.keys[i]},
                   key.edit());
            decode(paired ? item.items[1] : item, into.emplace(key));
            if (into.size() != i + 1) {
                throw Error{"the key is given twice"};
            }
        });
    }
}

Decoder parameter_decoder() {
    return {DecimalMark::point, {}, [](const std::string& /*name*/) -> Entity {
                throw Error{"no entity exists before the set-up"};
            }};
}

}  // namespace takt::frontend
