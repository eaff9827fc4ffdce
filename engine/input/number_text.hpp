#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace takt::detail {

enum class DecimalMark : std::uint8_t { point, comma };

/// A number as people write it, under each of the two conventions. A reading is plain ("-1234.5"),
/// or absent where the text breaks that convention.
struct NumberReadings {
    std::optional<std::string> with_point;
    std::optional<std::string> with_comma;

    [[nodiscard]] const std::optional<std::string>& with(DecimalMark mark) const {
        return mark == DecimalMark::point ? with_point : with_comma;
    }

    /// "1,234" and "1.234" can be a thousand times more or less.
    [[nodiscard]] bool ambiguous() const {
        return with_point && with_comma && with_point != with_comma;
    }

    /// The convention that this text proves its writer to use, if any.
    [[nodiscard]] std::optional<DecimalMark> evidence() const {
        if (with_point.has_value() == with_comma.has_value()) {
            return std::nullopt;
        }
        return with_point ? DecimalMark::point : DecimalMark::comma;
    }
};

/// Understands groups of digits set off by points, commas, spaces or apostrophes, an exponent, and
/// negatives written as -5, 5- or (5).
NumberReadings read_number(std::string_view text);

}  // namespace takt::detail
