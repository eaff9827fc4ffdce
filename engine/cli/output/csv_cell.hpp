#pragma once

#include <takt/value.hpp>

namespace takt::detail {

/// Text as one CSV cell. Whatever a spreadsheet would take for a formula gets an apostrophe first.
std::string csv_text(std::string_view text);

/// A number as it is, and any other value as text.
std::string csv_value(ValueView value);

}  // namespace takt::detail
