#pragma once

#include <chrono>
#include <iosfwd>
#include <optional>
#include <string>

namespace takt::frontend {

/// Clears the line that the cursor is on.
inline constexpr const char* erase_line = "\r\x1b[K";

/// One line on a terminal that shows how far a run is. A short run never shows it, and it erases
/// itself at the end.
class ProgressBar {
public:
    /// With a null `terminal` it draws nothing.
    explicit ProgressBar(std::ostream* terminal) : terminal_{terminal} {}
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar();

    /// Whether it is time to draw again.
    [[nodiscard]] bool due() const { return terminal_ != nullptr && Clock::now() >= next_; }

    /// With no fraction, it shows the place alone.
    void draw(std::optional<double> fraction, const std::string& place);

private:
    using Clock = std::chrono::steady_clock;

    std::ostream* terminal_;
    Clock::time_point next_ = Clock::now() + std::chrono::milliseconds{200};
    bool drawn_ = false;
};

}  // namespace takt::frontend
