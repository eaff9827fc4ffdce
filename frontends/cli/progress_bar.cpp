#include "cli/progress_bar.hpp"

#include <algorithm>
#include <ostream>
#include <string>

namespace takt::frontend {

ProgressBar::~ProgressBar() {
    if (drawn_) {
        *terminal_ << erase_line << std::flush;
    }
}

void ProgressBar::draw(std::optional<double> fraction, const std::string& place) {
    constexpr std::size_t width = 30;
    const auto percent = static_cast<std::size_t>(std::clamp(fraction.value_or(0), 0.0, 1.0) * 100);
    const std::size_t filled = percent * width / 100;
    const std::string bar = '[' + std::string(filled, '#') + std::string(width - filled, '.') +
                            "] " + std::to_string(percent) + "%  ";
    *terminal_ << erase_line + (fraction ? bar : "") + place << std::flush;
    drawn_ = true;
    next_ = Clock::now() + std::chrono::milliseconds{100};
}

}  // namespace takt::frontend
