#pragma once

#include <takt/simulation.hpp>

/// A line or grid of cells. Distance is the king's move, so radius 1 is the eight cells around.
///
///     takt::grid::add(schedule);
///     schedule.each("look", stage, [](Mood& mood, takt::Given<takt::grid::Neighbours> around) {
///         mood.lonely = around->empty();
///     });
///     sim.set_resource(takt::grid::Grid{100, 100});
///     sim.spawn(Mood{}, takt::grid::Cell{3, 4}, takt::grid::Sight{2});
namespace takt::grid {

/// The resource that gives the grid its shape. It is set once. With a height of 1 it is a line.
struct Grid {
    std::int32_t width = 1;
    std::int32_t height = 1;
    bool wraps = false;      ///< Opposite edges meet.
    bool exclusive = false;  ///< A cell holds one entity at most.
};
TAKT_DESCRIBE(Grid, width, height, wraps, exclusive)

/// Where an entity is, from 0. Only `MoveTo` changes it. Unless the grid is exclusive, an entity
/// can also be spawned with one.
struct Cell {
    std::int32_t x = 0;
    std::int32_t y = 0;

    friend bool operator==(Cell, Cell) = default;
};
TAKT_DESCRIBE(Cell, x, y)

/// Puts an entity on the grid, or moves it. Rejected if the cell is off a grid that does not wrap,
/// or is taken on an exclusive one. In sets that a resolver has joined, a cell need be free only
/// once all have moved, so entities can swap or go round in a ring.
struct MoveTo {
    Entity entity;
    Cell cell;
};
TAKT_DESCRIBE(MoveTo, entity, cell)

/// Cells for each fixed step. The entity stops at an edge that does not wrap.
struct Velocity {
    std::int32_t x = 0;
    std::int32_t y = 0;
};
TAKT_DESCRIBE_AS(Velocity, "GridVelocity", x, y)

/// Keeps the entity at an offset from another, after each tick's moves. A whole chain of followers
/// keeps up in the same tick. One whose leader is gone, or in a ring of followers, stays put.
struct Follows {
    Entity leader;
    std::int32_t dx = 0;
    std::int32_t dy = 0;
};
TAKT_DESCRIBE_AS(Follows, "GridFollows", leader, dx, dy)

/// The radius of an entity's `Given<Neighbours>`. Without this it is 1.
struct Sight {
    std::int32_t radius = 1;
};
TAKT_DESCRIBE_AS(Sight, "GridSight", radius)

/// An entity that a search has found.
struct Neighbour {
    Entity entity;
    std::int32_t dx = 0;  ///< By the shortest way.
    std::int32_t dy = 0;

    friend bool operator==(const Neighbour&, const Neighbour&) = default;
};
TAKT_DESCRIBE_AS(Neighbour, "GridNeighbour", entity, dx, dy)

/// A range of `Neighbour`, by `dy`, then `dx`, then entity. It is a view of the grid's index, so it
/// is good until the rule returns or the world is next written.
class Neighbours {
    /// Consecutive entries of a list, and the cell that their offsets are to count from.
    struct Run {
        const Neighbour* first;
        const Neighbour* end;
        std::int32_t x;
        std::int32_t y;
    };

public:
    class Iterator {
    public:
        using iterator_category = std::input_iterator_tag;
        using value_type = Neighbour;
        using reference = Neighbour;
        using pointer = void;
        using difference_type = std::ptrdiff_t;

        Iterator() = default;

        Neighbour operator*() const { return {at_->entity, at_->dx - run_->x, at_->dy - run_->y}; }
        Iterator& operator++() {
            if (++at_ == run_->end) {
                at_ = (++run_)->first;
            }
            return *this;
        }
        Iterator operator++(int) { return std::exchange(*this, ++Iterator{*this}); }
        friend bool operator==(Iterator a, Iterator b) { return a.at_ == b.at_; }

    private:
        friend Neighbours;
        explicit Iterator(const Run* run) : run_{run}, at_{run->first} {}

        const Run* run_ = nullptr;
        const Neighbour* at_ = nullptr;
    };

    Neighbours() { runs_[0] = {}; }

    /// As for any range.
    [[nodiscard]] Iterator begin() const { return Iterator{runs_.data()}; }
    [[nodiscard]] static Iterator end() { return {}; }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }

    /// Throws `Error` if there are not that many.
    [[nodiscard]] Neighbour at(std::size_t position) const;

private:
    friend class GridIndex;

    std::array<Run, 16> runs_;  ///< None is empty. A null one ends them.
    std::size_t size_ = 0;
    std::shared_ptr<const std::vector<Neighbour>> own_;  ///< The list, if it is not the index's.
};

/// All within `radius` of a cell, but for `self`. The first query after anything has moved indexes
/// the population. Each then costs what it returns.
Neighbours within(const Reader& world, Cell centre, std::int32_t radius, Entity self = {});

/// A cell that holds nobody, each as likely as any other. Nothing if the grid is full.
std::optional<Cell> random_empty_cell(const Reader& world, Rng& rng);

/// Adds the systems "grid", which moves entities in `Stage::fixed`, and "grid followers", in
/// `Stage::late`. Queries read `Grid` and `Cell`.
void add(Schedule& schedule);

}  // namespace takt::grid
