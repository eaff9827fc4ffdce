#include "experiment/report/plot.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>

namespace takt::frontend {
namespace {

bool is_same(double a, double b) {
    return a == b || (!std::isfinite(a) && !std::isfinite(b));
}

std::string column_json(const std::vector<Curve::Point>& points, double Curve::Point::*column) {
    std::string json = "[";
    for (const Curve::Point& point : points) {
        json += json.size() == 1 ? "" : ",";
        json += std::isfinite(point.*column) ? fmt::format("{}", point.*column) : "null";
    }
    return json + ']';
}

JsonObject axis_document(const Plot::Axis& axis) {
    JsonObject object;
    object.add("title", axis.title);
    return axis.categories.empty() ? object : object.add("categories", axis.categories);
}

}  // namespace

void Curve::add(std::uint64_t tick, double value) {
    if (points.size() >= 2 && is_same(points.back().y, value) &&
        is_same(points[points.size() - 2].y, value)) {
        points.pop_back();
    }
    points.push_back({static_cast<double>(tick), value});
}

Curve Curve::thinned(std::size_t parts, double from, double to) const {
    auto first = std::ranges::upper_bound(points, from, {}, &Point::x);
    auto end = std::ranges::lower_bound(points, to, {}, &Point::x);
    std::vector<Point> within{first == points.begin() ? first : first - 1,
                              end == points.end() ? end : end + 1};
    // A point beyond the range is the end of a run, so it can be moved to the range's edge.
    for (Point& point : within) {
        point.x = std::clamp(point.x, from, to);
    }
    if (within.size() <= 4 * parts) {
        return {name, std::move(within)};
    }
    Curve result{name};
    const double length = (within.back().x - within.front().x) / static_cast<double>(parts);
    for (std::size_t start = 0, next = 0; start != within.size(); start = next) {
        std::size_t lowest = start;
        std::size_t highest = start;
        std::size_t gap = start;
        for (; next != within.size() && within[next].x <= within[start].x + length; ++next) {
            const double y = within[next].y;
            gap = std::isfinite(y) ? gap : next;
            lowest = y < within[lowest].y || std::isnan(within[lowest].y) ? next : lowest;
            highest = y > within[highest].y || std::isnan(within[highest].y) ? next : highest;
        }
        for (const std::size_t kept : std::set{start, lowest, highest, gap, next - 1}) {
            result.points.push_back(within[kept]);
        }
    }
    return result;
}

bool Curve::has_values() const {
    return std::ranges::any_of(points, [](const Point& point) { return std::isfinite(point.y); });
}

JsonObject Curve::document() const {
    JsonObject object;
    object.add("name", name).add_json("x", column_json(points, &Point::x));
    object.add_json("y", column_json(points, &Point::y));
    if (std::ranges::any_of(points, [](const Point& point) { return std::isfinite(point.z); })) {
        object.add_json("z", column_json(points, &Point::z));
    }
    return object;
}

JsonObject Plot::document() const {
    return JsonObject{}
        .add("kind", kind)
        .add("title", title)
        .add_json("x", axis_document(x).text())
        .add_json("y", axis_document(y).text())
        .add_list("series", series, std::mem_fn(&Curve::document))
        .add("marks", marks);
}

std::string with_unit(const std::string& name, const MetricInfo& info) {
    return info.unit.empty() ? name : name + " (" + info.unit + ')';
}

double number_of(ValueView value) {
    if (value && value.kind() == Kind::optional && value.size() != 0) {
        return number_of(value.at(0));
    }
    if (const bool* flag = value.try_as<bool>()) {
        return *flag ? 1 : 0;
    }
    if (const double* plain = value.try_as<double>()) {
        return *plain;
    }
    double number = std::nan("");
    if (value && is_number(value.kind())) {
        const std::string text = to_string(value);
        std::from_chars(text.data(), text.data() + text.size(), number);
    }
    return number;
}

}  // namespace takt::frontend
