// Declarations of types, resources, parameters and derived views.

#include "lua/api/api.hpp"
#include "lua/model/builder.hpp"
#include "lua/values/exact_decimal.hpp"

#include <takt/text.hpp>

#include <algorithm>
#include <charconv>

namespace takt::frontend {
namespace {

/// Reads a type as Takt writes it, such as "map<string, vector<i32>>".
class TypeParser {
public:
    TypeParser(const Script& script, std::string text) : script_{script}, text_{std::move(text)} {
        std::erase(text_, ' ');
    }

    Type whole() {
        Type type = next(0);
        expect(at_ == text_.size());
        return type;
    }

private:
    void expect(bool holds) const {
        if (!holds) {
            throw Error{in_quotes(text_) +
                        " is not a type: write one such as \"i64\" or \"vector<entity>\""};
        }
    }

    bool skip(char letter) { return at_ != text_.size() && text_[at_] == letter && ++at_ != 0; }

    std::string word() {
        const std::size_t start =
            std::exchange(at_, std::min(text_.find_first_of("<,>", at_), text_.size()));
        return text_.substr(start, at_ - start);
    }

    template <class Whole>
    Whole number() {
        const std::string digits = word();
        Whole value = 0;
        const auto [end, error] =
            std::from_chars(digits.data(), digits.data() + digits.size(), value);
        expect(error == std::errc{} && end == digits.data() + digits.size());
        return value;
    }

    Type next(int depth) {
        expect(depth != 32);
        const std::string name = word();
        if (!skip('<')) {
            const auto found = script_.types.find(name);
            return found != script_.types.end() ? found->second : throw UndeclaredType{name};
        }
        Type type = name == "decimal" ? Type::decimal(number<int>()) : container(name, depth + 1);
        expect(skip('>'));
        return type;
    }

    Type container(const std::string& name, int depth) {
        std::vector<Type> parts{next(depth)};
        if (name == "array") {
            expect(skip(','));
            return Type::array(parts[0], number<std::size_t>());
        }
        while (skip(',')) {
            parts.push_back(next(depth));
        }
        expect(name == "variant" || (name == "map" && parts.size() == 2) ||
               ((name == "vector" || name == "optional") && parts.size() == 1));
        return name == "variant"  ? Type::variant(parts)
               : name == "map"    ? Type::map(parts[0], parts[1])
               : name == "vector" ? Type::vector(parts[0])
                                  : Type::optional(parts[0]);
    }

    const Script& script_;
    std::string text_;
    std::size_t at_ = 0;
};

/// Builds a record from `{ x = "i32" }`, with fields sorted by name, or from `{ { "x", "i32" } }`.
Type record_of(const Builder& builder, const std::string& name, const UntypedValue& description) {
    std::vector<Field> fields;
    for (std::size_t i = 0; description && i != description.as_table().items.size(); ++i) {
        const UntypedValue& item = description[i];
        fields.push_back(description.keys.empty()
                             ? Field{item[0].as_text(), type_named(builder, item[1])}
                             : Field{description.keys[i], type_named(builder, item)});
    }
    return Type::record(name, fields);
}

void define(Builder& builder, const Type& declared) {
    const Type type = builder.kept(declared);
    if (!builder.script->types.emplace(type.name(), type).second) {
        throw Error{"there is a type " + in_quotes(type.name()) + " already: rename one"};
    }
    builder.declared.push_back(type);
}

bool is_fraction(const UntypedValue& literal) {
    return literal.form == UntypedValue::Form::number && !literal.is_integer;
}

ValueRef part_for(const UntypedValue& table, std::size_t item, ValueRef whole) {
    const Kind kind = whole.kind();
    if (kind == Kind::map) {
        Value key{whole.type().key()};
        key.edit().parse(table.keys.empty() ? std::to_string(item + 1) : table.keys[item]);
        return whole.emplace(key);
    }
    if (table.keys.empty()) {
        return whole.at(item);
    }
    return kind == Kind::variant ? whole.select(table.keys[item]) : whole[table.keys[item]];
}

Type type_like(const UntypedValue& value) {
    switch (value.form) {
        case UntypedValue::Form::boolean:
            return type_of<bool>();

        case UntypedValue::Form::number:
            return value.is_integer ? type_of<std::int64_t>() : type_of<double>();
        case UntypedValue::Form::cell:
            return type_of<ExactDecimal>();
        case UntypedValue::Form::string:
            return type_of<std::string>();
        default:
            if (value.items.empty() || !value.keys.empty()) {
                throw Error{
                    "the default does not show the parameter's type: give { type = \"...\" } last"};
            }
            const auto fraction = std::ranges::find_if(value.items, is_fraction);
            return Type::vector(type_like(fraction == value.items.end() ? value[0] : *fraction));
    }
}

void declare_record(Builder& builder, const Declaration& call) {
    define(builder, record_of(builder, call.arguments[0].as_text(), call.arguments[1]));
}

void declare_resource(Builder& builder, const Declaration& call) {
    Value start{builder.kept(record_of(builder, call.arguments[0].as_text(), call.arguments[1]))};
    fill_from(call.arguments[2], start.edit());
    define(builder, start.type());
    builder.resources.push_back(std::move(start));
}

void declare_enumeration(Builder& builder, const Declaration& call) {
    define(builder, Type::enumeration(call.arguments[0].as_text(), call.arguments[1].as_texts()));
}

void declare_table(Builder& builder, const Declaration& call) {
    const std::string& name = call.arguments[0].as_text();
    const auto part = [&](const UntypedValue& given, const char* suffix) {
        return given.is_table() ? record_of(builder, name + suffix, given)
                                : type_named(builder, given);
    };
    if (call.arguments[1].keys.size() > 1) {
        throw Error{
            "a key's fields need an order: write { { \"price\", \"i64\" }, { \"arrival\", \"u64\" "
            "} }"};
    }
    const Type key = part(call.arguments[1], ".key");
    define(builder, Type::table(name, key, part(call.arguments[2], ".value")));
}

/// The arguments are `(name, type, build)`.
void declare_view(Builder& builder, const Declaration& call) {
    // The script owns its views, so a view must not own the script.
    const auto build = [script = builder.script.get(),
                        type = type_named(builder, call.arguments[1]),
                        function = call.arguments[2].as_function()](const Reader& world) {
        Value view{type};
        script->call(function, {.reader = &world}, Budget::for_all, push_frame, [&](Lua lua) {
            read_result(lua, function, "a view must return its value", view.edit());
        });
        return view;
    };
    if (!builder.script->views.emplace(call.arguments[0].as_text(), DerivedView{build}).second) {
        throw Error{"there is a view " + in_quotes(call.arguments[0].text) + " already"};
    }
}

void declare_parameter(Builder& builder, const Declaration& call) {
    const UntypedValue& options = call.arguments[3];
    allow_options(options, {"type", "at_start", "secret"});
    Value value{options["type"] ? type_named(builder, options["type"])
                                : type_like(call.arguments[1])};
    fill_from(call.arguments[1], value.edit());
    const std::string& name = call.arguments[0].as_text();
    const bool is_inherited =
        builder.base != nullptr && builder.base->defaults() &&
        std::ranges::count(builder.base->defaults().type().fields(), name, &Field::name) != 0;
    if (is_inherited ||
        std::ranges::count(builder.parameters, name, &Builder::Parameter::name) != 0) {
        throw Error{"there is a parameter " + in_quotes(name) + " already"};
    }
    builder.parameters.push_back({name, value.type(), call.arguments[1],
                                  call.arguments[2] ? call.arguments[2].as_text() : "",
                                  options["at_start"].is_true() ? Read::at_start : Read::throughout,
                                  options["secret"].is_true()});
}

}  // namespace

Type type_named(const Builder& builder, const UntypedValue& name) {
    return TypeParser{*builder.script, name.as_text()}.whole();
}

void fill_from(const UntypedValue& literal, ValueRef value) {
    const Kind kind = value.kind();
    if (kind == Kind::vector || kind == Kind::optional) {
        value.resize(kind == Kind::vector ? literal.items.size() : literal ? 1 : 0);
    }
    if (kind == Kind::optional && literal) {
        fill_from(literal, value.at(0));
    } else if (literal.is_table()) {
        for (std::size_t i = 0; i != literal.items.size(); ++i) {
            fill_from(literal[i], part_for(literal, i, value));
        }
    } else if (is_fraction(literal)) {
        store_nearest(value, literal.text);
    } else if (literal) {
        value.parse(literal.text);
    }
}

std::vector<DeclarationKind> type_declarations() {
    constexpr auto phase = DeclarationKind::Phase::types;
    return {{"component", phase, declare_record},  {"record", phase, declare_record},
            {"resource", phase, declare_resource}, {"enum", phase, declare_enumeration},
            {"table", phase, declare_table},       {"param", phase, declare_parameter},
            {"view", phase, declare_view}};
}

}  // namespace takt::frontend
