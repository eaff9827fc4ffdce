#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace takt::detail {

inline constexpr std::size_t max_json_depth = 64;

/// A value from a file, before its type is known. A number keeps its digits as written, so that an
/// amount of money never passes through a double.
struct Datum {
    enum class Form : std::uint8_t {
        cell,  ///< Of a CSV file, or an argument: text that may stand for anything.
        string,
        number,
        boolean,
        null,
        list,
        object,
    };

    Form form = Form::cell;
    std::string text{};
    std::vector<Datum> items{};
    std::vector<std::string> keys{};  ///< Of an object's items.
};

/// Throws `Error` unless `text` is exactly one JSON value.
Datum parse_json(std::string_view text);

}  // namespace takt::detail
