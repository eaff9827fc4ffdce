#pragma once

#include <string>

namespace takt::frontend {

extern const char* const console_help;

/// The bridge's request for a line that is typed at the console. Throws `Error` if it is no
/// command.
std::string request_for(std::string_view line);

}  // namespace takt::frontend
