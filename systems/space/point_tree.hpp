#pragma once

#include <takt/entity.hpp>

#include <vector>

namespace takt::space {

/// A k-d tree: finds the points in a box without looking at the rest, however they are clustered.
class PointTree {
public:
    struct Point {
        double x;
        double y;
        Entity entity;
    };

    /// A box includes its edges.
    struct Box {
        double left;
        double right;
        double bottom;
        double top;
    };

    PointTree() = default;
    explicit PointTree(std::vector<Point> points);

    /// The order of the visits differs between standard libraries, so callers must sort.
    template <class Visit>
    void each_in(const Box& box, const Visit& visit) const {
        if (!points_.empty()) {
            search(1, 0, points_.size(), box, visit);
        }
    }

private:
    static constexpr std::size_t leaf_size = 16;

    void build(std::size_t node, std::size_t first, std::size_t last);

    template <class Visit>
    void search(std::size_t node, std::size_t first, std::size_t last, const Box& box,
                const Visit& visit) const {
        const Box& bounds = bounds_[node];
        if (bounds.left > box.right || bounds.right < box.left || bounds.bottom > box.top ||
            bounds.top < box.bottom) {
            return;
        }
        if (last - first > leaf_size) {
            const std::size_t middle = first + (last - first) / 2;
            search(2 * node, first, middle, box, visit);
            search(2 * node + 1, middle, last, box, visit);
            return;
        }
        for (; first != last; ++first) {
            const Point& point = points_[first];
            if (point.x >= box.left && point.x <= box.right && point.y >= box.bottom &&
                point.y <= box.top) {
                visit(point);
            }
        }
    }

    std::vector<Point> points_;
    std::vector<Box> bounds_;  ///< Node 1 is the root, and node n has children 2n and 2n + 1.
};

}  // namespace takt::space
