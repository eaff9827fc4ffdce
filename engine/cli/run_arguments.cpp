#include "cli/run_arguments.hpp"

#include "cli/input/unicode.hpp"
#include "text/words.hpp"

#include <algorithm>

namespace takt::detail {
namespace {

std::pair<std::string, std::string> split_assignment(const std::string& text, const char* usage) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos || equals == 0) {
        throw Error{std::string{"expected "} + usage + ", but got " + in_quotes(text)};
    }
    return {std::string{trimmed(std::string_view{text}.substr(0, equals))},
            text.substr(equals + 1)};
}

/// On the command line the decimal mark is always a point.
Decoder argument_decoder() {
    return {DecimalMark::point, {}, [](const std::string& /*name*/) -> Entity {
                throw Error{"no entity exists before the set-up"};
            }};
}

/// A list may be written without brackets: `1,2,3`.
Datum parameter_datum(const std::string& text, Kind kind) {
    if ((kind != Kind::vector && kind != Kind::array) || trimmed(text).starts_with('[')) {
        return {Datum::Form::cell, text};
    }
    Datum list{Datum::Form::list};
    for (std::size_t start = 0; !text.empty() && start <= text.size();) {
        const std::size_t end = std::min(text.find(',', start), text.size());
        list.items.push_back({Datum::Form::cell, text.substr(start, end - start)});
        start = end + 1;
    }
    return list;
}

}  // namespace

std::uint64_t parse_count(const char* option, const std::string& text, std::uint64_t most) {
    std::uint64_t count = 0;
    bool valid = true;
    try {
        argument_decoder().decode({Datum::Form::cell, text}, {info_of<std::uint64_t>(), &count});
    } catch (const Error&) {
        valid = false;
    }
    if (!valid || count > most) {
        throw Error{std::string{option} + " takes a whole number from 0 to " +
                    std::to_string(most) + ", not " + in_quotes(text)};
    }
    return count;
}

InputLayout parse_layout(const RunArguments& arguments) {
    InputLayout layout;
    for (const std::string& text : arguments.mappings) {
        layout.mapping.push_back(split_assignment(text, "--map FIELD=COLUMN"));
    }
    layout.batch_by = arguments.batch_by;
    if (arguments.decimal_mark == "point" || arguments.decimal_mark == ".") {
        layout.decimal_mark = DecimalMark::point;
    } else if (arguments.decimal_mark == "comma" || arguments.decimal_mark == ",") {
        layout.decimal_mark = DecimalMark::comma;
    } else if (arguments.decimal_mark) {
        throw Error{"--decimal-mark is point or comma, not " + in_quotes(*arguments.decimal_mark)};
    }
    return layout;
}

Recording::Detail parse_detail(const RunArguments& arguments) {
    const std::string detail = arguments.record_detail.value_or("inputs");
    if (detail != "inputs" && detail != "full") {
        throw Error{"--record-detail is inputs or full, not " + in_quotes(detail)};
    }
    return detail == "full" ? Recording::Detail::full : Recording::Detail::inputs;
}

Value parse_parameters(const Model& model, ValueView start, const RunArguments& arguments) {
    Value parameters{start};
    const std::vector<std::string> names =
        parameters ? names_of(parameters.info().members) : std::vector<std::string>{};
    for (const std::string& setting : arguments.settings) {
        const auto [name, text] = split_assignment(setting, "--set NAME=VALUE");
        if (std::ranges::count(names, name) == 0) {
            throw Error{"--set: model " + in_quotes(model.name()) + " has no parameter " +
                        in_quotes(name) + ": " + nearest_of(name, names)};
        }
        try {
            const ValueRef parameter = parameters.edit()[name];
            argument_decoder().decode(parameter_datum(text, parameter.info().kind), parameter);
        } catch (const Error& error) {
            throw Error{"--set " + name + ": " + error.what()};
        }
    }
    return parameters;
}

}  // namespace takt::detail
