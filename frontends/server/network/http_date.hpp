#pragma once

#include <spdlog/fmt/chrono.h>

namespace takt::frontend {

/// Returns the time now, as "Sun, 06 Nov 1994 08:49:37 GMT" in any locale.
inline std::string http_date() {
    return fmt::format("{:%a, %d %b %Y %H:%M:%S} GMT", fmt::gmtime(std::time(nullptr)));
}

}  // namespace takt::frontend
