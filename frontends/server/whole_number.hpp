#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>

namespace takt::frontend {

/// Returns nullopt unless all of `text` is a whole number that is not negative.
inline std::optional<std::int64_t> whole_number_in(std::string_view text) {
    std::int64_t value = -1;
    const char* const end = text.data() + text.size();
    return std::from_chars(text.data(), end, value).ptr == end && value >= 0 ? std::optional{value}
                                                                             : std::nullopt;
}

}  // namespace takt::frontend
