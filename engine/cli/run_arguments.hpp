#pragma once

// Reads the values in `run`'s arguments. Errors name the option.

#include "cli/commands.hpp"
#include "cli/input/action_columns.hpp"

namespace takt::detail {

std::uint64_t parse_count(const char* option, const std::string& text,
                          std::uint64_t most = UINT64_MAX);

InputLayout parse_layout(const RunArguments& arguments);

Recording::Detail parse_detail(const RunArguments& arguments);

/// `start`, changed by each `--set`.
Value parse_parameters(const Model& model, ValueView start, const RunArguments& arguments);

}  // namespace takt::detail
