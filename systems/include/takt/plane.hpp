#pragma once

#include <takt/simulation.hpp>

/// A continuous space in two dimensions. Distance is Euclidean.
///
///     takt::plane::add(schedule);
///     sim.set_resource(takt::plane::Plane{50, 50, true});
///     sim.spawn(takt::plane::Position{1, 2}, takt::plane::Velocity{0.5, 0});
namespace takt::plane {

/// The resource that defines the plane's shape. It is set once.
struct Plane {
    double width = 1;
    double height = 1;
    bool wraps = false;  ///< Opposite edges meet.
};
TAKT_DESCRIBE(Plane, width, height, wraps)

/// Any rule may set any finite position. One outside the plane is treated as if `confined`.
struct Position {
    double x = 0;
    double y = 0;

    friend bool operator==(Position, Position) = default;
};
TAKT_DESCRIBE(Position, x, y)

/// The distance moved per fixed step. The entity stops at an edge that does not wrap.
struct Velocity {
    double x = 0;
    double y = 0;
};
TAKT_DESCRIBE(Velocity, x, y)

/// Keeps the entity at an offset from `leader`, like `grid::Follows`.
struct Follows {
    Entity leader;
    double dx = 0;
    double dy = 0;
};
TAKT_DESCRIBE(Follows, leader, dx, dy)

/// The radius of an entity's `Given<Neighbours>`. Without this component the radius is 1.
struct Sight {
    double radius = 1;
};
TAKT_DESCRIBE(Sight, radius)

/// An entity that a search has found.
struct Neighbour {
    Entity entity;
    double dx = 0;  ///< The offset from the centre, by the shortest route.
    double dy = 0;
    double distance = 0;
};
TAKT_DESCRIBE(Neighbour, entity, dx, dy, distance)

/// Sorted by distance, nearest first, and then by entity.
using Neighbours = std::vector<Neighbour>;

/// Returns `position` wrapped around or, if the plane does not wrap, clamped to its edges.
Position confined(const Plane& plane, Position position);

/// Returns all entities within `radius` of `centre`, except `self`. The first query after any move
/// indexes all entities. Later queries take time in proportion to the size of their result.
Neighbours within(const Reader& world, Position centre, double radius, Entity self = {});

/// Adds the systems "plane", which moves entities in `Stage::fixed`, and "plane followers", in
/// `Stage::late`. Queries read `Plane` and `Position`.
void add(Schedule& schedule);

}  // namespace takt::plane
