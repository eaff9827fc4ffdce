#pragma once

#include "space/point_tree.hpp"

#include <takt/grid.hpp>

namespace takt::grid {

/// So that every offset fits 32 bits.
inline constexpr std::int32_t max_coordinate = 1'000'000'000;

/// A derived view of who is in which cell. A crowded grid lists its entities cell by cell, so that
/// a stretch of a row is one run of the list. One that is mostly empty, or vast, uses a tree.
class GridIndex {
public:
    explicit GridIndex(const Reader& world);

    [[nodiscard]] Neighbours within(Cell centre, std::int32_t radius, Entity self) const;
    [[nodiscard]] std::optional<Cell> random_empty_cell(Rng& rng) const;

private:
    class Stretches;

    [[nodiscard]] std::size_t number_of(std::int64_t x, std::int64_t y) const {
        return static_cast<std::size_t>(y * grid_.width + x);
    }
    [[nodiscard]] bool is_crowded() const { return !starts_.empty(); }
    [[nodiscard]] std::size_t place_of(Entity entity) const;
    void list_by_cell(const Reader& world, std::size_t cells);

    template <class Visit>
    void each_run(const Stretches& columns, const Stretches& rows, Entity self,
                  const Visit& visit) const;
    [[nodiscard]] std::vector<Neighbour> list_within(const Stretches& columns,
                                                     const Stretches& rows, Entity self) const;

    Grid grid_;
    std::vector<std::uint32_t> starts_;  ///< Where each cell's residents start, and then their end.
    std::vector<Neighbour> residents_;   ///< As seen from cell 0, 0.
    std::vector<std::uint32_t> places_;  ///< Where in that each entity is, by index.
    std::vector<Cell> empty_;
    space::PointTree tree_;
};

/// `at` on an axis of this length that wraps.
inline std::int32_t wrapped(std::int64_t at, std::int32_t length) {
    return static_cast<std::int32_t>(at >= 0 && at < length ? at : (at % length + length) % length);
}

}  // namespace takt::grid
