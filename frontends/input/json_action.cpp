#include "input/json_action.hpp"

#include <takt/json.hpp>
#include <takt/text.hpp>

#include <charconv>

namespace takt::frontend {
namespace {

/// Walks `value` and its JSON from offset `at`, and zero-pads ids that are another entity's name.
void pad_ids(ValueView value, const Reader& world, std::string& json, std::size_t& at) {
    const Kind kind = value.kind();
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

/// Parses `text` as a value of `type`. Returns an empty value if the type cannot hold it.
Value number_as(const Type& type, std::string_view text) {
    Value number{type};
    try {
        number.edit().parse(text);
    } catch (const Error&) {
        return {};
    }
    return number;
}

// Compares in the first decimal type that can hold `written`. Only a float fits none of them.
bool is_same_number(std::string_view written, std::string_view sent) {
    for (int places = 0; places <= 18; ++places) {
        if (const Value exact = number_as(Type::decimal(places), written)) {
            return exact == number_as(exact.type(), sent);
        }
    }
    return number_as(type_of<double>(), written) == number_as(type_of<double>(), sent);
}

}  // namespace

// Two action names may differ only in case or underscores, so an exact match is tried first.
Type action_called(const std::vector<Type>& actions, const std::string& name) {
    auto found = std::ranges::find(actions, name, &Type::name);
    if (found == actions.end()) {
        found = std::ranges::find(actions, folded(name),
                                  [](const Type& action) { return folded(action.name()); });
    }
    if (found == actions.end()) {
        throw Error{"there is no action " + in_quotes(name) + ": " +
                    nearest_of(name, names_of(actions))};
    }
    return *found;
}

Value read_action(const Type& action, const UntypedValue& fields,
                  std::function<Entity(const std::string&)> find_entity) {
    Value value{action};
    Decoder decoder{DecimalMark::point, {}, std::move(find_entity)};
    decoder.takes_null_entity = true;
    decoder.decode(fields, value.edit());
    return value;
}

Entity parse_id(std::string_view text) {
    Entity id;
    const char* const end = text.data() + text.size();
    if (text.starts_with('#')) {
        const char* const rest = std::from_chars(text.data() + 1, end, id.index).ptr;
        std::from_chars(rest + (rest == end ? 0 : 1), end, id.generation);
    }
    return id && to_string(id) == text ? id : Entity{};
}

Entity entity_called(const Reader& world, const std::string& name) {
    std::size_t zeros = 0;
    while (name.starts_with('#') && name[zeros + 1] == '0' && is_digit(name[zeros + 2])) {
        ++zeros;
    }
    const std::string unpadded = zeros == 0 ? name : '#' + name.substr(zeros + 1);
    const Entity entity = world.find(name) ? world.find(name) : parse_id(unpadded);
    if (!world.alive(entity)) {
        throw Error{"there is no entity " + in_quotes(name)};
    }
    return entity;
}

std::string action_json(ValueView action, const Reader& world) {
    std::string json = to_json(action);
    if (std::size_t at = 0; action.type().holds_entities()) {
        pad_ids(action, world, json, at);
    }
    return json;
}

JsonObject move_document(ValueView action, const Reader& world) {
    return JsonObject{}
        .add("action", action.type().name())
        .add_json("fields", action_json(action, world));
}

bool is_equivalent_json(const UntypedValue& written, const UntypedValue& sent) {
    if (written.form == UntypedValue::Form::number) {
        return (sent.form == UntypedValue::Form::number ||
                sent.form == UntypedValue::Form::string) &&
               is_same_number(written.text, sent.text);
    }
    if (written.form != sent.form || written.text != sent.text ||
        written.items.size() != sent.items.size()) {
        return false;
    }
    for (std::size_t i = 0; i != written.items.size(); ++i) {
        const UntypedValue* item =
            written.form == UntypedValue::Form::list ? &sent.items[i] : sent.find(written.keys[i]);
        if (item == nullptr || !is_equivalent_json(written.items[i], *item)) {
            return false;
        }
    }
    return true;
}

}  // namespace takt::frontend
