#pragma once

// HTML fragments for reports. A report loads no resources, and its content security policy allows
// only its own script. Arguments are escaped as text, unless they are named `html`.

#include <string>
#include <vector>

namespace takt::frontend {

using TableCells = std::vector<std::vector<std::string>>;

// What the build bundles from pages/report.
extern const char* const report_css;
extern const char* const report_js;

std::string escaped(std::string_view text);

/// `attributes` is not escaped.
std::string element(std::string_view tag, std::string_view html, std::string_view attributes = {});

std::string section(std::string_view title, std::string_view html);
std::string note(std::string_view text);
std::string warning(std::string_view text);

/// The first row is the header.
std::string table(const TableCells& rows);

/// Returns a block that is collapsed until its summary is clicked, or `is_printed` on paper.
std::string collapsible(std::string_view summary, std::string_view html, bool is_printed = false);

/// Returns name and value pairs, laid out in a row.
std::string facts(const std::vector<std::pair<std::string, std::string>>& named);

std::string page(std::string_view title, std::string_view html);

/// Formats six significant digits, or all those before the point.
std::string short_number(double value);

}  // namespace takt::frontend
