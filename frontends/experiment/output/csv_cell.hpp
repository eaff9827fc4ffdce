#pragma once

#include <takt/value.hpp>

namespace takt::frontend {

/// Encodes text as one CSV cell. A character that would start a spreadsheet formula is escaped with
/// a leading apostrophe, and so is an apostrophe in the same position.
std::string csv_text(std::string_view text);

/// Removes the apostrophes that `csv_text` adds from a parsed cell. A lone apostrophe stands for an
/// optional string that is present but empty.
std::string unescaped_text(std::string_view cell);

/// Encodes a value as a cell: a number as is, an absent value or null entity as "", others as text.
std::string csv_value(ValueView value);

}  // namespace takt::frontend
