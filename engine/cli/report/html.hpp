#pragma once

// The pieces of a report. It has no script and loads nothing, and its policy forbids both.
// Arguments are text, which is escaped, unless they are named `html`.

#include "cli/output/text_table.hpp"

namespace takt::detail {

std::string escaped(std::string_view text);

/// `attributes` is written as it is.
std::string element(std::string_view tag, std::string_view html, std::string_view attributes = {});

std::string section(std::string_view title, std::string_view html);
std::string note(std::string_view text);
std::string warning(std::string_view text);

/// The first row is the header.
std::string table(const TextTable& rows);

/// A part that is closed until it is clicked.
std::string folded_away(std::string_view summary, std::string_view html);

/// Names with their values, in a line.
std::string facts(const std::vector<std::pair<std::string, std::string>>& named);

std::string page(std::string_view title, std::string_view html);

/// With six digits, which is as many as a reader of a plot can use.
std::string short_number(double value);

}  // namespace takt::detail
