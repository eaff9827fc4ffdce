#pragma once

// Reads the values in a command's arguments. Errors name the option.

#include "cli/commands.hpp"

namespace takt::frontend {

/// What stands before and after the first `=`.
std::pair<std::string, std::string> split_assignment(const std::string& text, const char* usage);

std::uint64_t parse_count(const char* option, const std::string& text,
                          std::uint64_t most = UINT64_MAX, std::uint64_t least = 0);

/// Above 0, with a fraction or not.
Duration parse_seconds(const char* option, const std::string& text);

/// Bytes, or a number and K, M or G. At least a mebibyte.
std::uint64_t parse_memory(const char* option, const std::string& text);

/// Splits at the commas that are outside brackets, so that a value can be a list or a struct.
std::vector<std::string> split_values(const std::string& text);

void parse_shard(const std::string& text, SweepOptions& options);
Shock split_shock(const std::string& text);
DecimalMark parse_mark(const std::string& text);

/// Whether an option that takes one of two words was given the second.
bool is_second(const std::string& option, const std::string& text, const char* first,
               const char* second);

}  // namespace takt::frontend
