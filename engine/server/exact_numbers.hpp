#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace takt::detail {

/// How a client wants its numbers.
enum class Numbers : std::uint8_t {
    plain,
    exact,  ///< Those that would change on their way through a double are strings.
};

/// Takes JSON that the server has written, or stored.
std::string with_numbers(Numbers numbers, std::string json);

}  // namespace takt::detail
