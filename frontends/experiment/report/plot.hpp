#pragma once

#include <takt/json_object.hpp>
#include <takt/model.hpp>

namespace takt::frontend {

/// The points of one line. A value that is not finite leaves a gap.
struct Curve {
    struct Point {
        double x;
        double y;
        double z = std::numeric_limits<double>::quiet_NaN();  ///< A margin, or a cell's value.
    };

    /// Appends a value at a later tick. Of a run of equal values, only the ends are kept.
    void add(std::uint64_t tick, double value);

    /// Returns the first, lowest, highest and last point in each of `parts` equal parts of the
    /// ticks `from` to `to`, so that no peak is lost. A short series keeps all its points there.
    [[nodiscard]] Curve thinned(std::size_t parts, double from = 0,
                                double to = std::numeric_limits<double>::infinity()) const;

    [[nodiscard]] bool has_values() const;
    [[nodiscard]] JsonObject document() const;

    std::string name{};
    std::vector<Point> points{};
};

/// One figure, which pages/plots draws. pages/plots/types.ts describes its document.
struct Plot {
    struct Axis {
        std::string title;
        std::vector<std::string> categories{};  ///< If there are any, a coordinate is an index.
    };

    static constexpr std::size_t max_series = 8;

    /// Enough parts for `Curve::thinned` to give each pixel its own.
    static constexpr std::size_t width = 500;

    [[nodiscard]] JsonObject document() const;

    const char* kind;
    std::string title;
    Axis x;
    Axis y;
    std::vector<Curve> series{};
    std::vector<double> marks{};  ///< The ticks at which to draw a vertical line.
};

/// Returns a metric's name, and then its unit in brackets.
std::string with_unit(const std::string& name, const MetricInfo& info);

/// Converts a number or a bool to a double. Returns NaN for anything else.
double number_of(ValueView value);

}  // namespace takt::frontend
