#include "input/decoder.hpp"

#include "text/words.hpp"
#include "types/children.hpp"

#include <takt/error.hpp>

#include <algorithm>

namespace takt::detail {
namespace {

using Form = Datum::Form;

void require_form(const Datum& datum, Form form, const TypeInfo& type) {
    if (datum.form != form) {
        throw Error{type.name + " is written as a JSON " +
                    (form == Form::list ? "list" : "object")};
    }
}

std::string normalised(std::string_view name) {
    return std::ranges::all_of(name, [](char c) { return is_visible_ascii(c); })
               ? std::string{name}
               : composed(single_spaced(name));
}

/// Adds the part of a composite value that an error is about.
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

void Decoder::decode(const DatumView& datum, ValueRef into) const {
    const Kind kind = info_of(into).kind;
    const bool is_as_written =
        is_number(kind) ? datum.form == Form::number || is_plain_number(datum.text, chosen_mark)
                        : kind == Kind::string && datum.form <= Form::boolean;
    if (is_as_written) {
        into.parse(datum.text);
    } else {
        interpret(datum, into);
    }
}

/// Decodes what `ValueRef::parse` cannot take as it is written.
void Decoder::interpret(const DatumView& datum, ValueRef into) const {
    const TypeInfo& type = info_of(into);
    if (type.kind == Kind::optional) {
        into.resize(is_blank(datum) ? 0 : 1);
        if (!is_blank(datum)) {
            decode(datum, into.at(0));
        }
    } else if (type.kind == Kind::entity && datum.form == Form::null && takes_null_entity) {
        into.as<Entity>() = {};
    } else if (is_blank(datum) || (datum.form == Form::string && trimmed(datum.text).empty())) {
        throw Error{std::string{"there is nothing here, but "} +
                    (type.kind == Kind::entity ? "a name"
                     : is_number(type.kind)    ? "a number"
                                               : "a value") +
                    " is needed"};
    } else if (has_children(type.kind)) {
        if (datum.whole != nullptr && datum.form != Form::cell) {
            decode_composite(*datum.whole, into);
        } else {
            decode_composite(datum.form == Form::cell ? parse_json(datum.text) : Datum{datum.form},
                             into);
        }
    } else if (datum.form >= Form::list ||
               (datum.form == Form::boolean && type.kind != Kind::boolean)) {
        throw Error{"a JSON list, object or boolean cannot be read as " + type.name};
    } else if (type.kind == Kind::entity) {
        into.as<Entity>() = find_entity(name_in(datum.text));
    } else if (is_number(type.kind)) {
        decode_number(datum, into);
    } else {
        into.parse(trimmed(datum.text));
    }
}

void Decoder::decode_number(const DatumView& datum, ValueRef into) const {
    const WrittenNumber number{datum.text};
    std::optional<DecimalMark> mark = chosen_mark ? chosen_mark : number.evidence();
    if (!mark && number.ambiguous()) {
        mark = infer_mark(datum.text, is_integer(info_of(into).kind));
        if (!mark) {
            throw Error{
                in_quotes(datum.text) + " could mean " + number.plain(DecimalMark::point) + " or " +
                number.plain(DecimalMark::comma) +
                ": write it without a thousands separator, or give --decimal-mark point or comma"};
        }
    }
    if (!number.follows(mark.value_or(DecimalMark::point))) {
        const char* convention =
            mark == DecimalMark::point ? " with a decimal point" : " with a decimal comma";
        throw Error{in_quotes(datum.text) + " is not a number" +
                    (number.evidence() ? convention : "")};
    }
    into.parse(number.plain(mark.value_or(DecimalMark::point)));
}

void Decoder::decode_composite(const Datum& datum, ValueRef into) const {
    switch (info_of(into).kind) {
        case Kind::record:
            decode_record(datum, into);
            break;
        case Kind::map:
            decode_map(datum, into);
            break;
        case Kind::variant:
            if (datum.keys.size() != 1) {
                throw Error{info_of(into).name + " is written as a JSON object with one key"};
            }
            within(datum.keys[0], [&] { decode(datum.items[0], into.select(datum.keys[0])); });
            break;
        default:
            decode_list(datum, into);
    }
}

void Decoder::decode_record(const Datum& datum, ValueRef into) const {
    require_form(datum, Form::object, info_of(into));
    for (const std::string& key : datum.keys) {
        member_named(info_of(into), key);
    }
    for (const Member& field : info_of(into).members) {
        const auto key = std::ranges::find(datum.keys, field.name);
        within(field.name, [&] {
            if (std::count(key, datum.keys.end(), field.name) > 1) {
                throw Error{"the key is given twice"};
            }
            const auto position = static_cast<std::size_t>(key - datum.keys.begin());
            // An entity that is left out is a slip, even where null would be taken.
            const Datum missing{field.type->kind == Kind::entity ? Form::cell : Form::null};
            decode(key == datum.keys.end() ? missing : datum.items[position], into[field.name]);
        });
    }
}

void Decoder::decode_list(const Datum& datum, ValueRef into) const {
    require_form(datum, Form::list, info_of(into));
    if (info_of(into).kind == Kind::vector) {
        into.resize(datum.items.size());
    } else if (into.size() != datum.items.size()) {
        throw Error{info_of(into).name + " cannot be read from a list of " +
                    std::to_string(datum.items.size())};
    }
    for (std::size_t i = 0; i != datum.items.size(); ++i) {
        within("item " + std::to_string(i + 1), [&] { decode(datum.items[i], into.at(i)); });
    }
}

// Either an object, or a list of [key, value] as `to_json` writes it.
void Decoder::decode_map(const Datum& datum, ValueRef into) const {
    if (datum.form != Form::list) {
        require_form(datum, Form::object, info_of(into));
    }
    into.resize(0);
    for (std::size_t i = 0; i != datum.items.size(); ++i) {
        within("entry " + std::to_string(i + 1), [&] {
            const Datum& item = datum.items[i];
            const bool paired = datum.form == Form::list;
            if (paired && (item.form != Form::list || item.items.size() != 2)) {
                throw Error{"expected [key, value]"};
            }
            Value key{into.type().key()};
            decode(paired ? item.items[0] : Datum{Form::string, datum.keys[i]}, key.edit());
            decode(paired ? item.items[1] : item, into.emplace(key));
            if (into.size() != i + 1) {
                throw Error{"the key is given twice"};
            }
        });
    }
}

}  // namespace takt::detail
