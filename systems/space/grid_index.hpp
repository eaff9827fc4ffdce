#pragma once

#include "space/point_tree.hpp"

#include <takt/grid.hpp>

namespace takt::grid {

/// This limit makes every offset between cells fit in 32 bits.
inline constexpr std::int32_t max_coordinate = 1'000'000'000;

/// A derived view of the entities in each cell. A crowded grid lists them cell by cell, so that
/// adjacent cells in a row form one run of the list. A sparse or vast grid uses a k-d tree.
class GridIndex {
public:
    explicit GridIndex(const Reader& world);

    [[nodiscard]] Neighbours within(Cell centre, std::int32_t radius, Entity self) const;
    [[nodiscard]] std::optional<Cell> random_empty_cell(Rng& rng) const;

private:
    class Intervals;

    [[nodiscard]] std::size_t number_of(std::int64_t x, std::int64_t y) const {
        return static_cast<std::size_t>(y * grid_.width + x);
    }
    [[nodiscard]] bool is_crowded() const { return !starts_.empty(); }
    [[nodiscard]] std::size_t place_of(Entity entity) const;
    void list_by_cell(const Reader& world, std::size_t cells);

    template <class Visit>
    void each_run(const Intervals& columns, const Intervals& rows, Entity self,
                  const Visit& visit) const;
    [[nodiscard]] std::vector<Neighbour> list_within(const Intervals& columns,
                                                     const Intervals& rows, Entity self) const;

    Grid grid_;
    std::vector<std::uint32_t> starts_;  ///< Each cell's start in `residents_`, then the end.
    std::vector<Neighbour> residents_;   ///< With offsets from cell (0, 0).
    std::vector<std::uint32_t> places_;  ///< Positions in `residents_`, by entity index.
    std::vector<Cell> empty_;
    space::PointTree tree_;
};

/// Wraps `at` into [0, length).
inline std::int32_t wrapped(std::int64_t at, std::int32_t length) {
    return static_cast<std::int32_t>(at >= 0 && at < length ? at : (at % length + length) % length);
}

}  // namespace takt::grid
