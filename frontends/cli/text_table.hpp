#pragma once

#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

namespace takt::frontend {

using TextTable = std::vector<std::vector<std::string>>;

/// Prints rows with their columns lined up. Control characters, which a user's file could send to
/// the terminal, are made visible.
void print_table(std::ostream& out, TextTable table, std::string_view indent = "");

}  // namespace takt::frontend
