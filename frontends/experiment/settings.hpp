#pragma once

// Reads the parameters that `--set`, `--at` and `--vary` give. Errors name the option.

#include <takt/experiment.hpp>

namespace takt::frontend {

Type parameter_type(const Model& model, const char* option, const std::string& name);

/// Parses `text` as the value of the model's parameter `name`.
Value parse_parameter(const Model& model, const char* option, const std::string& name,
                      const std::string& text);

struct ParsedSetting {
    std::string name;
    Value value;
};

std::vector<ParsedSetting> parse_settings(const Model& model, const std::vector<Setting>& given);

Value with_settings(ValueView parameters, const std::vector<ParsedSetting>& settings);

/// Returns the tick limit for a run with no inputs, or nullopt if only the model ends it.
std::optional<std::uint64_t> tick_limit(const Model& model, std::optional<std::uint64_t> asked);

/// Returns a warning if the model would never read a mid-run change to `parameter`, or else "".
std::string warning_if_too_late(const Model& model, const std::string& parameter);

}  // namespace takt::frontend
