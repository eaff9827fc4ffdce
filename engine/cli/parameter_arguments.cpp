#include "cli/parameter_arguments.hpp"

#include "cli/run_arguments.hpp"
#include "input/unicode.hpp"
#include "text/words.hpp"

#include <algorithm>

namespace takt::detail {
namespace {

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

Value parse_parameter(const Model& model, const char* option, const std::string& name,
                      const std::string& text) {
    const std::vector<std::string> names =
        model.defaults() ? names_of(info_of(model.defaults()).members) : std::vector<std::string>{};
    if (std::ranges::count(names, name) == 0) {
        throw Error{std::string{option} + ": model " + in_quotes(model.name()) +
                    " has no parameter " + in_quotes(name) + ": " + nearest_of(name, names)};
    }
    try {
        Value value{model.defaults()[name]};
        argument_decoder().decode(parameter_datum(text, info_of(value).kind), value.edit());
        return value;
    } catch (const Error& error) {
        throw Error{std::string{option} + ' ' + name + ": " + error.what()};
    }
}

std::vector<Setting> parse_settings(const Model& model, const std::vector<std::string>& texts) {
    std::vector<Setting> settings;
    for (const std::string& setting : texts) {
        const auto [name, text] = split_assignment(setting, "--set NAME=VALUE");
        settings.push_back({name, parse_parameter(model, "--set", name, text)});
    }
    return settings;
}

Value with_settings(ValueView parameters, const std::vector<Setting>& settings) {
    Value changed{parameters};
    for (const auto& [name, value] : settings) {
        changed.edit()[name].assign(value);
    }
    return changed;
}

ValueView parameters_in(const Model& model, const World& world) {
    const ValueView defaults = model.defaults();
    const ValueView own = defaults ? world.try_get(Address::resource(defaults.type())) : defaults;
    return own ? own : defaults;
}

std::string warning_if_too_late(const Model& model, const std::string& parameter) {
    return model.read_of(parameter) == Read::throughout
               ? ""
               : "the model reads " + in_quotes(parameter) +
                     " only at its start, so changing it later has no effect";
}

}  // namespace takt::detail
