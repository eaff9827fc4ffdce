#include "space/point_tree.hpp"

#include <algorithm>

namespace takt::space {

PointTree::PointTree(std::vector<Point> points) : points_{std::move(points)} {
    if (!points_.empty()) {
        build(1, 0, points_.size());
    }
}

void PointTree::build(std::size_t node, std::size_t first, std::size_t last) {
    Box bounds{points_[first].x, points_[first].x, points_[first].y, points_[first].y};
    for (std::size_t i = first; i != last; ++i) {
        bounds = {std::min(bounds.left, points_[i].x), std::max(bounds.right, points_[i].x),
                  std::min(bounds.bottom, points_[i].y), std::max(bounds.top, points_[i].y)};
    }
    bounds_.resize(std::max(bounds_.size(), node + 1));
    bounds_[node] = bounds;
    if (last - first <= leaf_size) {
        return;
    }
    const std::size_t middle = first + (last - first) / 2;
    const auto axis =
        bounds.right - bounds.left >= bounds.top - bounds.bottom ? &Point::x : &Point::y;
    Point* const start = points_.data();
    std::nth_element(start + first, start + middle, start + last,
                     [axis](const Point& a, const Point& b) { return a.*axis < b.*axis; });
    build(2 * node, first, middle);
    build(2 * node + 1, middle, last);
}

}  // namespace takt::space
