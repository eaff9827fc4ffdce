#pragma once

#include <takt/simulation.hpp>

/// A line or grid of cells. Distance counts king's moves, so radius 1 is the eight adjacent cells.
///
///     takt::grid::add(schedule);
///     schedule.each("look", stage, [](Mood& mood, takt::Given<takt::grid::Neighbours> around) {
///         mood.lonely = around->empty();
///     });
///     sim.set_resource(takt::grid::Grid{100, 100});
///     sim.spawn(Mood{}, takt::grid::Cell{3, 4}, takt::grid::Sight{2});
namespace takt::grid {

/// The resource that defines the grid's shape. It is set once. A height of 1 makes a line.
struct Grid {
    std::int32_t width = 1;
    std::int32_t height = 1;
    bool wraps = false;      ///< Opposite edges meet.
    bool exclusive = false;  ///< A cell holds one entity at most.
};
TAKT_DESCRIBE(Grid, width, height, wraps, exclusive)

/// An entity's position, counted from 0. Only `MoveTo` changes it. Unless the grid is exclusive, an
/// entity can also be spawned with a `Cell`.
struct Cell {
    std::int32_t x = 0;
    std::int32_t y = 0;

    friend bool operator==(Cell, Cell) = default;
};
TAKT_DESCRIBE(Cell, x, y)

/// Puts an entity on the grid, or moves it. Rejected if the cell is outside a grid that does not
/// wrap, or is occupied on an exclusive grid. In sets that a resolver has joined, the cell need
/// only be free after all the moves, so entities can swap cells or rotate in a ring.
struct MoveTo {
    Entity entity;
    Cell cell;
};
TAKT_DESCRIBE(MoveTo, entity, cell)

/// The cells moved per fixed step. The entity stops at an edge that does not wrap.
struct Velocity {
    std::int32_t x = 0;
    std::int32_t y = 0;
};
TAKT_DESCRIBE_AS(Velocity, "GridVelocity", x, y)

/// Keeps the entity at an offset from `leader`, after each tick's moves. A whole chain catches up
/// in one tick. A follower does not move if its leader is gone, or if it is in a ring of followers.
struct Follows {
    Entity leader;
    std::int32_t dx = 0;
    std::int32_t dy = 0;
};
TAKT_DESCRIBE_AS(Follows, "GridFollows", leader, dx, dy)

/// The radius of an entity's `Given<Neighbours>`. Without this component the radius is 1.
struct Sight {
    std::int32_t radius = 1;
};
TAKT_DESCRIBE_AS(Sight, "GridSight", radius)

/// An entity that a search has found.
struct Neighbour {
    Entity entity;
    std::int32_t dx = 0;  ///< The offset from the centre, by the shortest route.
    std::int32_t dy = 0;

    friend bool operator==(const Neighbour&, const Neighbour&) = default;
};
TAKT_DESCRIBE_AS(Neighbour, "GridNeighbour", entity, dx, dy)

/// A range of `Neighbour`, sorted by `dy`, then `dx`, then entity. It is a view of the grid's
/// index, valid until the rule returns or the world is next written.
class Neighbours {
    /// Consecutive entries of a list, and the cell from which their offsets are measured.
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

    [[nodiscard]] Iterator begin() const { return Iterator{runs_.data()}; }
    [[nodiscard]] static Iterator end() { return {}; }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }

    /// Throws `Error` if `position` is out of range.
    [[nodiscard]] Neighbour at(std::size_t position) const;

private:
    friend class GridIndex;

    std::array<Run, 16> runs_;  ///< No run is empty. A null run marks the end.
    std::size_t size_ = 0;
    std::shared_ptr<const std::vector<Neighbour>> own_;  ///< The list, unless the index owns it.
};

/// Returns all entities within `radius` of `centre`, except `self`. The first query after any move
/// indexes all entities. Later queries take time in proportion to the size of their result.
Neighbours within(const Reader& world, Cell centre, std::int32_t radius, Entity self = {});

/// Returns an empty cell, chosen uniformly at random, or nullopt if the grid is full.
std::optional<Cell> random_empty_cell(const Reader& world, Rng& rng);

/// Adds the systems "grid", which moves entities in `Stage::fixed`, and "grid followers", in
/// `Stage::late`. Queries read `Grid` and `Cell`.
void add(Schedule& schedule);

}  // namespace takt::grid
