#include "input/json_action.hpp"

#include "numeric/numeral.hpp"
#include "text/words.hpp"
#include "types/children.hpp"

#include <takt/json.hpp>

#include <charconv>

namespace takt::detail {
namespace {

/// Follows a value through its JSON, from `at` on, and pads each id that a name would hide.
void pad_ids(ValueView value, const Reader& world, std::string& json, std::size_t& at) {
    const Kind kind = info_of(value).kind;
    for (std::size_t i = 0; has_children(kind) && i != value.size(); ++i) {
        if (kind == Kind::map) {
            pad_ids(value.key_at(i), world, json, at);
        }
        pad_ids(value.at(i), world, json, at);
    }
    if (kind != Kind::entity && kind != Kind::string) {
        return;
    }
    const std::string written = to_json(value);
    if (!written.starts_with("\"#")) {
        return;
    }
    const std::size_t start = json.find(written, at);
    at = start + written.size();
    for (std::string id = to_string(value);
         kind == Kind::entity && world.find(id) && world.find(id) != value.as<Entity>();
         id.insert(1, 1, '0')) {
        json.insert(start + 2, 1, '0');
        ++at;
    }
}

bool is_same_number(std::string_view one, std::string_view other) {
    const auto parts = [](std::string_view text) {
        const Numeral number = Numeral::parse(text);
        const std::string digits =
            std::string{number.digits.before_point}.append(number.digits.after_point);
        return digits.empty() ? std::tuple{false, digits, std::int64_t{0}}
                              : std::tuple{number.negative, digits, number.exponent};
    };
    try {
        return parts(one) == parts(other);
    } catch (const Error&) {
        return false;
    }
}

}  // namespace

// Two actions may differ only in case or underscores, so the very name goes first.
Type action_called(const std::vector<Type>& actions, const std::string& name) {
    auto found = std::ranges::find(actions, name, &Type::name);
    if (found == actions.end()) {
        found = std::ranges::find(actions, folded(name),
                                  [](const Type& action) { return folded(action.name()); });
    }
    if (found == actions.end()) {
        std::vector<std::string> names;
        std::ranges::transform(actions, std::back_inserter(names), &Type::name);
        throw Error{"there is no action " + in_quotes(name) + ": " + nearest_of(name, names)};
    }
    return *found;
}

Value read_action(const Type& action, const Datum& fields,
                  std::function<Entity(const std::string&)> find_entity) {
    Value value{action};
    Decoder decoder{DecimalMark::point, {}, std::move(find_entity)};
    decoder.takes_null_entity = true;
    decoder.decode(fields, value.edit());
    return value;
}

Entity entity_called(const Reader& world, const std::string& name) {
    Entity entity = world.find(name);
    if (!entity && name.starts_with('#')) {
        const char* end = name.data() + name.size();
        const char* rest = std::from_chars(name.data() + 1, end, entity.index).ptr;
        if (rest != end) {
            std::from_chars(rest + 1, end, entity.generation);
        }
        std::string padded = to_string(entity);
        padded.insert(1, name.size() - std::min(padded.size(), name.size()), '0');
        entity = padded == name ? entity : Entity{};
    }
    if (!world.alive(entity)) {
        throw Error{"there is no entity " + in_quotes(name)};
    }
    return entity;
}

std::string action_json(ValueView action, const Reader& world) {
    std::string json = to_json(action);
    if (std::size_t at = 0; info_of(action).has_entity) {
        pad_ids(action, world, json, at);
    }
    return json;
}

bool says_the_same(const Datum& written, const Datum& sent) {
    using Form = Datum::Form;
    if (written.form == Form::number) {
        return (sent.form == Form::number || sent.form == Form::string) &&
               is_same_number(written.text, sent.text);
    }
    if (written.form != sent.form || written.text != sent.text ||
        written.items.size() != sent.items.size()) {
        return false;
    }
    for (std::size_t i = 0; i != written.items.size(); ++i) {
        const Datum* item =
            written.form == Form::list ? &sent.items[i] : sent.find(written.keys[i]);
        if (item == nullptr || !says_the_same(written.items[i], *item)) {
            return false;
        }
    }
    return true;
}

}  // namespace takt::detail
