#pragma once

#include <optional>
#include <string>
#include <vector>

namespace takt::detail {

/// One figure, drawn as SVG.
struct Plot {
    struct Point {
        double x;
        double y;                        ///< One that is not finite leaves a gap.
        std::optional<double> margin{};  ///< Half the interval around it.
    };

    struct Series {
        std::string name;
        std::vector<Point> points{};
    };

    static constexpr std::size_t max_series = 8;

    std::string title;
    std::string x_name;

    /// If there are any, x is a position among them, and points are not joined.
    std::vector<std::string> categories{};
    std::vector<Series> series{};
    std::vector<double> marks{};  ///< Where to draw an upright line.

    /// Empty if there is no point to draw.
    [[nodiscard]] std::string html() const;
};

/// Lays figures out side by side, and names those that have nothing to draw.
std::string plots_html(const std::vector<Plot>& plots);

}  // namespace takt::detail
