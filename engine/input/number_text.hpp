#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace takt::detail {

enum class DecimalMark : std::uint8_t { point, comma };

/// Whether `text` is digits, with at most a minus and a decimal point, that can mean nothing else
/// under the convention that the user has chosen or, if there is none, under either.
bool is_plain_number(std::string_view text, std::optional<DecimalMark> chosen);

/// A number as people write it, under each of the two conventions. It understands groups of digits
/// set off by points, commas, spaces or apostrophes, an exponent, and negatives written as -5, 5-
/// or (5).
///
///     WrittenNumber number{"(1.234,5)"};
///     number.plain(*number.evidence());  // "-1234.5"
class WrittenNumber {
public:
    /// `text` must outlive this.
    explicit WrittenNumber(std::string_view text);
    WrittenNumber(const WrittenNumber&) = delete;
    WrittenNumber& operator=(const WrittenNumber&) = delete;
    ~WrittenNumber() = default;

    /// Whether the text is a number under that convention.
    [[nodiscard]] bool follows(DecimalMark mark) const {
        return mark == DecimalMark::point ? follows_point_ : follows_comma_;
    }

    /// "1,234" and "1.234" can be a thousand times more or less.
    [[nodiscard]] bool ambiguous() const {
        return follows_point_ && follows_comma_ && (separator_ == '.' || separator_ == ',');
    }

    /// The convention that this text proves its writer to use, if any.
    [[nodiscard]] std::optional<DecimalMark> evidence() const {
        if (follows_point_ == follows_comma_) {
            return std::nullopt;
        }
        return follows_point_ ? DecimalMark::point : DecimalMark::comma;
    }

    /// As `ValueRef::parse` reads it, such as "-1234.5". Requires `follows(mark)`.
    [[nodiscard]] std::string plain(DecimalMark mark) const;

private:
    void scan(std::string_view text);
    [[nodiscard]] bool can_have_mark(char mark) const;

    std::string_view mantissa_;  // With no sign.
    std::string_view exponent_;  // With its letter.
    std::size_t first_ = 0;      // The mantissa's first and last characters that are no digits.
    std::size_t last_ = 0;
    char separator_ = 0;  // What stands at `last_`, or 0 if there are only digits.
    bool negative_ = false;
    bool follows_point_ = false;
    bool follows_comma_ = false;
    std::string retyped_;
};

}  // namespace takt::detail
