#pragma once

#include <string>

namespace takt::frontend {

/// Converts to UTF-8. At invalid input, the result ends with a byte that is never valid UTF-8, so
/// that the error is reported later, once its line is known. `encoding` is one of the
/// literals "UTF-16LE", "UTF-16BE" and "windows-1252".
std::string to_utf8(std::string_view bytes, const char* encoding);

}  // namespace takt::frontend
