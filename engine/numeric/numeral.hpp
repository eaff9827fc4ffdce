#pragma once

#include <takt/detail/platform.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace takt::detail {

/// A number as written, exactly: `digits` times ten to the `exponent`.
/// Invariant: `digits` has no leading or trailing zero, so zero has no digits.
struct Numeral {
    bool negative = false;
    std::string digits;
    std::int64_t exponent = 0;

    /// Reads "-12.5", ".5" or "1E+3". Throws `Error` on anything else.
    static Numeral parse(std::string_view text);

    [[nodiscard]] bool fits_places(int places) const { return exponent + places >= 0; }

    /// The number times 10^places, unless that is too large. Requires `fits_places`.
    [[nodiscard]] std::optional<Int128> scaled(int places) const;
};

}  // namespace takt::detail
