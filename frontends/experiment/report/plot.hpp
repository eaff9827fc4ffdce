#pragma once

#include <optional>
#include <string>
#include <vector>

namespace takt::frontend {

/// One figure, drawn as SVG.
struct Plot {
    struct Point {
        double x;
        double y;                        ///< A non-finite value leaves a gap.
        std::optional<double> margin{};  ///< The half-width of the error bar.
    };

    struct Series {
        std::string name;
        std::vector<Point> points{};
    };

    static constexpr std::size_t max_series = 8;

    std::string title;
    std::string x_name;

    /// If not empty, x is an index into these categories, and the points are not joined.
    std::vector<std::string> categories{};
    std::vector<Series> series{};
    std::vector<double> marks{};  ///< The x values at which to draw a vertical line.

    /// Empty if there is no point to draw.
    [[nodiscard]] std::string html() const;
};

/// Lays figures out side by side, and names those that have nothing to draw.
std::string plots_html(const std::vector<Plot>& plots);

}  // namespace takt::frontend
