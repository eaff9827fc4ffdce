#pragma once

#include <takt/input.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace takt::frontend {

/// Whether `text` is only digits, an optional minus and an optional decimal point, and is
/// unambiguous under the `chosen` decimal mark or, if none is chosen, under both marks.
bool is_plain_number(std::string_view text, std::optional<DecimalMark> chosen);

/// A number as people write it, parsed under both conventions (decimal point and decimal comma). It
/// understands digit groups separated by points, commas, spaces or apostrophes, an exponent, and
/// negatives written as -5, 5- or (5).
///
///     WrittenNumber number{"(1.234,5)"};
///     number.plain(*number.evidence());  // "-1234.5"
class WrittenNumber {
public:
    /// `text` must outlive this object.
    explicit WrittenNumber(std::string_view text);
    WrittenNumber(const WrittenNumber&) = delete;
    WrittenNumber& operator=(const WrittenNumber&) = delete;
    ~WrittenNumber() = default;

    /// Whether the text is a valid number when `mark` is the decimal mark.
    [[nodiscard]] bool follows(DecimalMark mark) const {
        return mark == DecimalMark::point ? follows_point_ : follows_comma_;
    }

    /// Whether the value depends on the decimal mark, as for "1,234" and "1.234".
    [[nodiscard]] bool ambiguous() const {
        return follows_point_ && follows_comma_ && (separator_ == '.' || separator_ == ',');
    }

    /// Returns the decimal mark under which the text is valid, if it is valid under only one.
    [[nodiscard]] std::optional<DecimalMark> evidence() const {
        if (follows_point_ == follows_comma_) {
            return std::nullopt;
        }
        return follows_point_ ? DecimalMark::point : DecimalMark::comma;
    }

    /// Returns text for `ValueRef::parse`, such as "-1234.5". Requires `follows(mark)`.
    [[nodiscard]] std::string plain(DecimalMark mark) const;

private:
    void scan(std::string_view text);
    [[nodiscard]] bool can_have_mark(char mark) const;

    std::string_view mantissa_;  // Excludes the sign.
    std::string_view exponent_;  // Includes the 'e' or 'E'.
    std::size_t first_ = 0;      // Positions of the mantissa's first and last non-digits.
    std::size_t last_ = 0;
    char separator_ = 0;  // The character at `last_`, or 0 if there are only digits.
    bool negative_ = false;
    bool follows_point_ = false;
    bool follows_comma_ = false;
    std::string retyped_;
};

}  // namespace takt::frontend
