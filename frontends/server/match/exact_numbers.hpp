#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace takt::frontend {

/// How a client wants numbers written in JSON.
enum class NumberFormat : std::uint8_t {
    plain,
    exact,  ///< Numbers that a round trip through a double would change are strings.
};

/// Rewrites the numbers in `json`, which must have been written or stored by the server.
std::string with_numbers(NumberFormat numbers, std::string json);

/// Returns the length of the string that `json` starts with, quotes included.
std::size_t length_of_string(std::string_view json);

}  // namespace takt::frontend
