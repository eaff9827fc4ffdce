#pragma once

// Reads the values in a command's arguments. Errors name the option.

#include "cli/commands.hpp"
#include "cli/input/action_columns.hpp"

namespace takt::detail {

class Catalog;

/// On the command line the decimal mark is always a point.
Decoder argument_decoder();

/// What stands before and after the first `=`.
std::pair<std::string, std::string> split_assignment(const std::string& text, const char* usage);

std::uint64_t parse_count(const char* option, const std::string& text,
                          std::uint64_t most = UINT64_MAX, std::uint64_t least = 0);

/// Above 0, with a fraction or not.
Duration parse_seconds(const char* option, const std::string& text);

/// Bytes, or a number and K, M or G. At least a mebibyte.
std::uint64_t parse_memory(const char* option, const std::string& text);

/// 0 means all.
unsigned parse_threads(const std::string& text);

InputLayout parse_layout(const RunArguments& arguments);

RecordOptions::Detail parse_detail(const RunArguments& arguments);

/// The most ticks that a run with no inputs takes. Nothing if only the model ends it.
std::optional<std::uint64_t> parse_ticks(const Model& model,
                                         const std::optional<std::string>& text);

/// The struct or table of this name.
Type parse_type(Catalog& catalog, const char* option, const std::string& name);

}  // namespace takt::detail
