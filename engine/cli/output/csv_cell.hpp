#pragma once

#include <takt/value.hpp>

namespace takt::detail {

/// Text as one CSV cell. Whatever a spreadsheet would take for a formula gets an apostrophe first.
std::string csv_text(std::string_view text);

/// A number as it is, nothing for a value that is absent or a null handle, and the rest as text.
std::string csv_value(ValueView value);

}  // namespace takt::detail
