#include "experiment/settings.hpp"

#include <takt/text.hpp>

#include <algorithm>

namespace takt::frontend {

Type parameter_type(const Model& model, const char* option, const std::string& name) {
    const std::vector<std::string> names =
        model.defaults() ? names_of(model.defaults().type().fields()) : std::vector<std::string>{};
    if (std::ranges::count(names, name) == 0) {
        throw Error{std::string{option} + ": model " + in_quotes(model.name()) +
                    " has no parameter " + in_quotes(name) + ": " + nearest_of(name, names)};
    }
    return model.defaults()[name].type();
}

Value parse_parameter(const Model& model, const char* option, const std::string& name,
                      const std::string& text) {
    const Type type = parameter_type(model, option, name);
    try {
        return from_text(type, text);
    } catch (const Error& error) {
        throw Error{std::string{option} + ' ' + name + ": " + error.what()};
    }
}

std::vector<ParsedSetting> parse_settings(const Model& model, const std::vector<Setting>& given) {
    std::vector<ParsedSetting> settings;
    settings.reserve(given.size());
    for (const auto& [name, text] : given) {
        settings.push_back({name, parse_parameter(model, "--set", name, text)});
    }
    return settings;
}

Value with_settings(ValueView parameters, const std::vector<ParsedSetting>& settings) {
    Value changed{parameters};
    for (const auto& [name, value] : settings) {
        changed.edit()[name].assign(value);
    }
    return changed;
}

std::string warning_if_too_late(const Model& model, const std::string& parameter) {
    return model.read_of(parameter) == Read::throughout
               ? ""
               : "the model reads " + in_quotes(parameter) +
                     " only at its start, so changing it later has no effect";
}

std::optional<std::uint64_t> tick_limit(const Model& model, std::optional<std::uint64_t> asked) {
    return asked || model.ends_by_itself() ? asked : default_ticks;
}

}  // namespace takt::frontend

takt::Value takt::parameters_with(const Model& model, const std::vector<Setting>& settings) {
    return with_settings(model.defaults(), frontend::parse_settings(model, settings));
}
