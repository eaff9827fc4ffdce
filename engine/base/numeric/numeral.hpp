#pragma once

#include <takt/detail/platform.hpp>

#include <cstdint>
#include <optional>
#include <string_view>

namespace takt::detail {

/// An exact parsed number: `digits` times ten to the `exponent`. It points into the parsed text.
/// Invariant: `digits` has no leading or trailing zero, so zero has no digits.
struct Numeral {
    /// One run of digits, which the text's decimal point may have cut in two.
    struct Digits {
        std::string_view before_point;
        std::string_view after_point;

        [[nodiscard]] std::size_t size() const { return before_point.size() + after_point.size(); }

        char operator[](std::size_t i) const {
            return i < before_point.size() ? before_point[i] : after_point[i - before_point.size()];
        }
    };

    bool negative = false;
    Digits digits;
    std::int64_t exponent = 0;

    /// Reads "-12.5", ".5" or "1E+3". Throws `Error` on anything else.
    static Numeral parse(std::string_view text);

    [[nodiscard]] bool fits_places(int places) const { return exponent + places >= 0; }

    /// Returns the number times 10^places, or nullopt on overflow. Requires `fits_places`.
    [[nodiscard]] std::optional<Int128> scaled(int places) const;
};

}  // namespace takt::detail
