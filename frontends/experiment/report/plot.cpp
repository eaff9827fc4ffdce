#include "experiment/report/plot.hpp"

#include "experiment/report/html.hpp"

#include <takt/text.hpp>

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>

namespace takt::frontend {
namespace {

constexpr double width = 540;
constexpr double height = 280;
constexpr double left = 66;
constexpr double right = width - 24;
constexpr double top = 10;
constexpr double bottom = height - 42;

/// Beyond this, the arithmetic of an axis could overflow.
bool is_drawable(double value) {
    return std::abs(value) < 1e300;
}

class Axis {
public:
    void include(double value) {
        if (is_drawable(value)) {
            low_ = std::min(low_, value);
            high_ = std::max(high_, value);
        }
    }

    [[nodiscard]] bool empty() const { return low_ > high_; }

    /// Pads each end by a fraction of the range. A range of zero width is given some width.
    void pad(double share) {
        const double size = std::max(std::abs(low_), std::abs(high_));
        const bool flat = high_ - low_ <= std::max(size * 1e-12, 1e-290);
        const double room = flat ? (size < 1e-280 ? 1 : size / 10) : (high_ - low_) * share;
        low_ -= room;
        high_ += room;
    }

    [[nodiscard]] double place(double value, double from, double to) const {
        return from + (to - from) * ((value - low_) / (high_ - low_));
    }

    /// Returns round numbers within the range, with their labels.
    [[nodiscard]] std::vector<std::pair<double, std::string>> ticks(double least_step) const {
        const double rough = (high_ - low_) / 6;
        const double power = std::pow(10, std::floor(std::log10(rough)));
        const double multiple = rough / power <= 2 ? 2 : rough / power <= 5 ? 5 : 10;
        const double step = std::max(multiple * power, least_step);
        const double size = std::max(std::abs(low_), std::abs(high_));
        const int digits = std::max(7, static_cast<int>(std::log10(size / step)) + 2);
        std::vector<std::pair<double, std::string>> found;
        for (auto i = std::llround(std::ceil(low_ / step)); static_cast<double>(i) * step <= high_;
             ++i) {
            const double value = static_cast<double>(i) * step;
            found.emplace_back(value, fmt::format("{:.{}g}", value, digits));
        }
        return found;
    }

private:
    double low_ = HUGE_VAL;
    double high_ = -HUGE_VAL;
};

std::string label(double x, double y, const char* anchor, std::string_view text) {
    return element("text", escaped(text),
                   fmt::format("x='{:.1f}' y='{:.1f}' text-anchor='{}'", x, y, anchor));
}

std::string path(const char* type, const std::string& steps) {
    return fmt::format("<path class='{}' d='{}'/>", type, steps);
}

/// Truncates `text` to at most `most` bytes, at a character boundary, and adds an ellipsis.
std::string shortened(std::string text, std::size_t most) {
    if (text.size() <= most) {
        return text;
    }
    while (most != 0 && (static_cast<unsigned char>(text[most]) & 0xC0U) == 0x80U) {
        --most;
    }
    return text.substr(0, most) + "\u2026";
}

class Canvas {
public:
    explicit Canvas(const Plot& plot) : plot_{plot} {
        for (const Plot::Series& series : plot.series) {
            for (const auto& [x, y, margin] : series.points) {
                x_.include(x);
                whole_x_ = whole_x_ && x == std::floor(x);
                y_.include(y);
                y_.include(y - margin.value_or(0));
                y_.include(y + margin.value_or(0));
            }
        }
        if (!plot.categories.empty()) {
            x_.include(-0.5);
            x_.include(static_cast<double>(plot.categories.size()) - 0.5);
        }
        if (!empty()) {
            x_.pad(0.02);
            y_.pad(0.06);
        }
    }

    [[nodiscard]] bool empty() const { return x_.empty() || y_.empty(); }

    [[nodiscard]] std::string axes() const {
        std::string svg;
        for (const auto& [value, text] : y_.ticks(0)) {
            svg += path("grid", fmt::format("M{} {:.1f}H{}", left, y(value), right)) +
                   label(left - 6, y(value) + 4, "end", text);
        }
        for (const auto& [value, text] : x_ticks()) {
            svg += path("grid", fmt::format("M{:.1f} {}v5", x(value), bottom)) +
                   label(x(value), bottom + 18, "middle", text);
        }
        for (const double mark : plot_.marks) {
            svg += path("mark", fmt::format("M{:.1f} {}V{}", x(mark), top, bottom));
        }
        return svg + path("grid", fmt::format("M{} {}H{}", left, bottom, right)) +
               label((left + right) / 2, height - 4, "middle", plot_.x_name);
    }

    [[nodiscard]] std::string series(std::size_t number) const {
        constexpr std::size_t most_dots = 60;
        const std::vector<Plot::Point>& points = plot_.series[number].points;
        const bool joined = plot_.categories.empty();
        // Series are offset within a category, so that their error bars do not overlap.
        const auto count = static_cast<double>(plot_.series.size());
        const double shift =
            joined ? 0 : 0.6 * (static_cast<double>(number) - (count - 1) / 2) / count;
        const auto shows = [&](std::size_t i) {
            return i < points.size() && is_drawable(points[i].y);
        };
        std::string line;
        std::string dots;
        for (std::size_t i = 0; i != points.size(); ++i) {
            if (!shows(i)) {
                continue;
            }
            const double at = x(points[i].x + shift);
            line += fmt::format("{}{:.1f} {:.1f}", shows(i - 1) ? 'L' : 'M', at, y(points[i].y));
            if (points.size() <= most_dots || !joined || points[i].margin ||
                !(shows(i - 1) || shows(i + 1))) {
                dots += dot(at, points[i]);
            }
        }
        return element("g", (joined ? path("line", line) : "") + dots, colour_of(number));
    }

    static std::string colour_of(std::size_t series) {
        return fmt::format("style='color: var(--c{})'", series % Plot::max_series);
    }

private:
    [[nodiscard]] double x(double value) const { return x_.place(value, left, right); }
    [[nodiscard]] double y(double value) const { return y_.place(value, bottom, top); }

    [[nodiscard]] std::vector<std::pair<double, std::string>> x_ticks() const {
        const std::size_t count = plot_.categories.size();
        if (count == 0) {
            return x_.ticks(whole_x_ ? 1 : 0);
        }
        std::vector<std::pair<double, std::string>> ticks;
        for (std::size_t i = 0; i < count; i += (count + 7) / 8) {
            ticks.emplace_back(
                i, shortened(plot_.categories[i], 64 / std::min<std::size_t>(count, 8)));
        }
        return ticks;
    }

    [[nodiscard]] std::string dot(double at, const Plot::Point& point) const {
        std::string svg;
        std::string tip = short_number(point.y);
        if (point.margin && is_drawable(std::abs(point.y) + *point.margin)) {
            svg = path("interval",
                       fmt::format("M{:.1f} {:.1f}h8h-4V{:.1f}h-4h8", at - 4,
                                   y(point.y - *point.margin), y(point.y + *point.margin)));
            tip += " \u00B1 " + short_number(*point.margin);
        }
        return svg + element("circle", element("title", tip),
                             fmt::format("cx='{:.1f}' cy='{:.1f}' r='3'", at, y(point.y)));
    }

    const Plot& plot_;
    Axis x_;
    Axis y_;
    bool whole_x_ = true;
};

}  // namespace

std::string Plot::html() const {
    const Canvas canvas{*this};
    if (canvas.empty()) {
        return {};
    }
    std::string svg = canvas.axes();
    std::string legend;
    for (std::size_t i = 0; i != series.size(); ++i) {
        svg += canvas.series(i);
        if (!series[i].name.empty()) {
            legend += element("span", "\u25CF " + escaped(series[i].name), Canvas::colour_of(i));
        }
    }
    const std::string attributes =
        fmt::format("viewBox='0 0 {} {}' role='img' aria-label='{}'", width, height,
                    escaped(title + " against " + x_name));
    return element("figure", element("figcaption", escaped(title)) +
                                 element("div", legend, "class='legend'") +
                                 element("svg", svg, attributes)) +
           '\n';
}

std::string plots_html(const std::vector<Plot>& plots) {
    std::string html;
    std::vector<std::string> left_out;
    for (const Plot& plot : plots) {
        const std::string figure = plot.html();
        figure.empty() ? left_out.push_back(plot.title) : void(html += figure);
    }
    return element("div", html, "class='plots'") +
           (left_out.empty() ? "" : note("Not plotted, for want of numbers: " + join(left_out)));
}

}  // namespace takt::frontend
