#include "space/grid_index.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace takt::grid {

/// The one or two intervals of an axis that lie within a radius, from the lowest offset to the
/// highest. The intervals do not overlap.
class GridIndex::Intervals {
public:
    struct Interval {
        std::int64_t first;
        std::int64_t last;
        std::int64_t origin;  ///< Offsets count from here.
    };

    Intervals(std::int64_t length, bool wraps, std::int64_t centre, std::int64_t radius) {
        const std::int64_t low = centre - (wraps ? std::min(radius, (length - 1) / 2) : radius);
        const std::int64_t high = centre + (wraps ? std::min(radius, length / 2) : radius);
        if (wraps && low < 0) {
            add({low + length, length - 1, centre + length});
        }
        add({std::max<std::int64_t>(low, 0), std::min(high, length - 1), centre});
        if (wraps && high >= length) {
            add({0, high - length, centre - length});
        }
    }

    [[nodiscard]] const Interval* begin() const { return stretches_.data(); }
    [[nodiscard]] const Interval* end() const { return begin() + size_; }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::size_t cells() const { return cells_; }

private:
    void add(const Interval& stretch) {
        if (stretch.first <= stretch.last) {
            stretches_[size_++] = stretch;
            cells_ += static_cast<std::size_t>(stretch.last - stretch.first + 1);
        }
    }

    std::array<Interval, 2> stretches_;
    std::size_t size_ = 0;
    std::size_t cells_ = 0;
};

namespace {

std::int32_t offset_from(std::int64_t origin, std::int64_t at) {
    return static_cast<std::int32_t>(at - origin);
}

}  // namespace

GridIndex::GridIndex(const Reader& world) : grid_{world.resource<Grid>()} {
    constexpr std::size_t most_cells_for_each = 8;
    const std::size_t cells = number_of(0, grid_.height);
    if (cells <= most_cells_for_each * world.count<Cell>()) {
        list_by_cell(world, cells);
        return;
    }
    std::vector<space::PointTree::Point> points;
    world.each([&](Entity entity, const Cell& cell) {
        points.push_back({static_cast<double>(cell.x), static_cast<double>(cell.y), entity});
    });
    tree_ = space::PointTree{std::move(points)};
}

// A counting sort. Each cell's count is stored at its number + 2, so that after the fill pass
// `starts_[n]` is the start of cell n.
void GridIndex::list_by_cell(const Reader& world, std::size_t cells) {
    starts_.resize(cells + 2);
    world.each([&](const Cell& cell) { ++starts_[number_of(cell.x, cell.y) + 2]; });
    for (std::int32_t y = 0; y != grid_.height; ++y) {
        for (std::int32_t x = 0; x != grid_.width; ++x) {
            if (starts_[number_of(x, y) + 2] == 0) {
                empty_.push_back({x, y});
            }
        }
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    residents_.resize(starts_.back());
    world.each([&](Entity entity, const Cell& cell) {
        if (entity.index >= places_.size()) {
            places_.resize(2 * std::size_t{entity.index} + 1);
        }
        places_[entity.index] = starts_[number_of(cell.x, cell.y) + 1]++;
        residents_[places_[entity.index]] = {entity, cell.x, cell.y};
    });
}

Neighbours GridIndex::within(Cell centre, std::int32_t radius, Entity self) const {
    if (grid_.wraps) {
        centre = {wrapped(centre.x, grid_.width), wrapped(centre.y, grid_.height)};
    }
    if (std::min(centre.x, centre.y) < -max_coordinate) {
        throw Error{"a cell's coordinates must be at least -1,000,000,000"};
    }
    const Intervals columns{grid_.width, grid_.wraps, centre.x, radius};
    const Intervals rows{grid_.height, grid_.wraps, centre.y, radius};
    Neighbours found;
    Neighbours::Run* next = found.runs_.data();
    const auto add = [&](const Neighbours::Run& run) {
        *next++ = run;
        found.size_ += static_cast<std::size_t>(run.end - run.first);
    };
    // The 2 extra runs are for the split around `self` and for the terminator.
    if (is_crowded() && rows.cells() * columns.size() + 2 <= found.runs_.size()) {
        each_run(columns, rows, self, add);
    } else if (std::vector<Neighbour> list = list_within(columns, rows, self); !list.empty()) {
        found.own_ = std::make_shared<const std::vector<Neighbour>>(std::move(list));
        add({found.own_->data(), found.own_->data() + found.own_->size(), 0, 0});
    }
    *next = {};
    return found;
}

template <class Visit>
void GridIndex::each_run(const Intervals& columns, const Intervals& rows, Entity self,
                         const Visit& visit) const {
    const std::size_t own = place_of(self);
    for (const Intervals::Interval& row : rows) {
        for (std::int64_t y = row.first; y <= row.last; ++y) {
            for (const Intervals::Interval& column : columns) {
                const auto offer = [&](std::size_t first, std::size_t end) {
                    if (first != end) {
                        visit({residents_.data() + first, residents_.data() + end,
                               static_cast<std::int32_t>(column.origin),
                               static_cast<std::int32_t>(row.origin)});
                    }
                };
                std::size_t first = starts_[number_of(column.first, y)];
                const std::size_t end = starts_[number_of(column.last, y) + 1];
                if (own - first < end - first) {
                    offer(std::exchange(first, own + 1), own);
                }
                offer(first, end);
            }
        }
    }
}

std::size_t GridIndex::place_of(Entity entity) const {
    const bool listed =
        entity.index < places_.size() && residents_[places_[entity.index]].entity == entity;
    return listed ? places_[entity.index] : SIZE_MAX;
}

std::vector<Neighbour> GridIndex::list_within(const Intervals& columns, const Intervals& rows,
                                              Entity self) const {
    std::vector<Neighbour> found;
    if (is_crowded()) {
        each_run(columns, rows, self, [&](const Neighbours::Run& run) {
            for (const Neighbour& each : std::span{run.first, run.end}) {
                found.push_back({each.entity, each.dx - run.x, each.dy - run.y});
            }
        });
        return found;
    }
    for (const Intervals::Interval& row : rows) {
        for (const Intervals::Interval& column : columns) {
            const space::PointTree::Box box{
                static_cast<double>(column.first), static_cast<double>(column.last),
                static_cast<double>(row.first), static_cast<double>(row.last)};
            tree_.each_in(box, [&](const space::PointTree::Point& point) {
                if (point.entity != self) {
                    found.push_back({point.entity,
                                     offset_from(column.origin, static_cast<std::int64_t>(point.x)),
                                     offset_from(row.origin, static_cast<std::int64_t>(point.y))});
                }
            });
        }
    }
    std::sort(found.begin(), found.end(), [](const Neighbour& a, const Neighbour& b) {
        return std::tie(a.dy, a.dx, a.entity) < std::tie(b.dy, b.dx, b.entity);
    });
    return found;
}

std::optional<Cell> GridIndex::random_empty_cell(Rng& rng) const {
    if (is_crowded()) {
        return empty_.empty() ? std::nullopt
                              : std::optional{empty_[rng.uniform(0U, empty_.size() - 1)]};
    }
    for (;;) {  // Over 7 in 8 cells are empty, so few tries are needed.
        const std::int32_t x = rng.uniform(0, grid_.width - 1);
        const Cell cell{x, rng.uniform(0, grid_.height - 1)};
        if (within(cell, 0, {}).empty()) {
            return cell;
        }
    }
}

Neighbour Neighbours::at(std::size_t position) const {
    if (position >= size_) {
        throw Error{"there is no neighbour " + std::to_string(position) + " among " +
                    std::to_string(size_)};
    }
    return *std::next(begin(), static_cast<std::ptrdiff_t>(position));
}

Neighbours within(const Reader& world, Cell centre, std::int32_t radius, Entity self) {
    return world.derived<GridIndex>().within(centre, radius, self);
}

std::optional<Cell> random_empty_cell(const Reader& world, Rng& rng) {
    return world.derived<GridIndex>().random_empty_cell(rng);
}

}  // namespace takt::grid
