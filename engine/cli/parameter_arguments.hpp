#pragma once

// Reads the parameters that `--set`, `--at` and `--vary` give. Errors name the option.

#include <takt/model.hpp>

namespace takt::detail {

/// The value that `text` gives one of the model's parameters.
Value parse_parameter(const Model& model, const char* option, const std::string& name,
                      const std::string& text);

struct Setting {
    std::string name;
    Value value;
};

std::vector<Setting> parse_settings(const Model& model, const std::vector<std::string>& texts);

Value with_settings(ValueView parameters, const std::vector<Setting>& settings);

/// Those in force, or the defaults if the world has none.
ValueView parameters_in(const Model& model, const World& world);

/// A warning for a change in mid-run that the model will never read. Else empty.
std::string warning_if_too_late(const Model& model, const std::string& parameter);

}  // namespace takt::detail
