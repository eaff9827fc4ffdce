#pragma once

#include <takt/value.hpp>

namespace takt::detail {

/// Text as one CSV cell. Whatever a spreadsheet would take for a formula gets an apostrophe first,
/// and so does an apostrophe in such a place.
std::string csv_text(std::string_view text);

/// The text of a cell, as a CSV reader gives it, without those apostrophes. One by itself is an
/// optional text that is present and empty.
std::string unescaped_text(std::string_view cell);

/// A number as it is, nothing for a value that is absent or a null handle, and the rest as text.
std::string csv_value(ValueView value);

}  // namespace takt::detail
