#include <takt/plane.hpp>

#include "space/chains.hpp"
#include "space/point_tree.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace takt::plane {
namespace {

using space::PointTree;

double confined_to(double length, bool wraps, double at) {
    if (!wraps) {
        return std::isinf(at) ? at : std::clamp(at, 0.0, length);
    }
    const double rest = at >= 0 && at < length ? at : std::fmod(at, length);
    const double wrapped = rest < 0 ? rest + length : rest;
    return wrapped == length || wrapped == 0 ? 0 : wrapped;  // fmod can return -0.
}

double shortest(double length, bool wraps, double offset) {
    return !wraps || std::abs(offset) <= length / 2 ? offset
                                                    : offset - std::copysign(length, offset);
}

/// Calls `visit` with the one or two intervals of an axis that cover `radius` around `centre`.
template <class Visit>
void each_stretch(double length, bool wraps, double centre, double radius, const Visit& visit) {
    const double reach = radius + (length + radius) * 1e-12;  // Room for rounding.
    if (wraps && reach >= length * 0.49) {
        return visit(0, length);
    }
    visit(centre - reach, centre + reach);
    if (wraps && centre - reach < 0) {
        visit(centre - reach + length, length);
    } else if (wraps && centre + reach >= length) {
        visit(0, centre + reach - length);
    }
}

struct PlaneIndex {
    explicit PlaneIndex(const Reader& world) : plane{world.resource<Plane>()} {
        std::vector<PointTree::Point> points;
        world.each([&](Entity entity, const Position& position) {
            const Position at = confined(plane, position);
            points.push_back({at.x, at.y, entity});
        });
        tree = PointTree{std::move(points)};
    }

    [[nodiscard]] Neighbours within(Position point, double radius, Entity self) const {
        const Position centre = confined(plane, point);
        Neighbours found;
        const auto consider = [&](const PointTree::Point& other) {
            const double dx = shortest(plane.width, plane.wraps, other.x - centre.x);
            const double dy = shortest(plane.height, plane.wraps, other.y - centre.y);
            const double distance = std::sqrt(dx * dx + dy * dy);
            if (distance <= radius && other.entity != self) {
                found.push_back({other.entity, dx, dy, distance});
            }
        };
        if (!(radius >= 0) || !std::isfinite(centre.x) || !std::isfinite(centre.y)) {
            return found;
        }
        each_stretch(plane.width, plane.wraps, centre.x, radius, [&](double left, double right) {
            each_stretch(plane.height, plane.wraps, centre.y, radius, [&](double low, double high) {
                tree.each_in({left, right, low, high}, consider);
            });
        });
        std::ranges::sort(found, [](const Neighbour& a, const Neighbour& b) {
            return std::tie(a.distance, a.entity) < std::tie(b.distance, b.entity);
        });
        return found;
    }

    Plane plane;
    PointTree tree;
};

bool may_create_plane(const RowRequest& request, const Plane& plane) {
    if (!(plane.width > 0 && plane.height > 0 && plane.width <= 1e100 && plane.height <= 1e100)) {
        throw Error{"a plane's width and height must be above 0, and at most 1e100"};
    }
    return request.creates;
}

void glide(Position& position, const Velocity& velocity, const Context& ctx) {
    position = confined(ctx.resource<Plane>(), {position.x + velocity.x, position.y + velocity.y});
}

void trail(Entity self, Position& position, const Follows& /*unused*/, const Context& ctx) {
    const auto& link = ctx.derived<space::Chains<Follows, Position, double>>().of(self);
    if (link.head) {
        const Position& head = ctx.get<Position>(link.head);
        position = confined(ctx.resource<Plane>(), {head.x + link.dx, head.y + link.dy});
    }
}

Neighbours seen_by(Entity self, const Context& ctx) {
    const auto* position = ctx.try_get<Position>(self);
    const auto* sight = ctx.try_get<Sight>(self);
    if (position == nullptr) {
        return {};
    }
    return ctx.derived<PlaneIndex>().within(*position, sight == nullptr ? 1 : sight->radius, self);
}

}  // namespace

Position confined(const Plane& plane, Position position) {
    return {confined_to(plane.width, plane.wraps, position.x),
            confined_to(plane.height, plane.wraps, position.y)};
}

Neighbours within(const Reader& world, Position centre, double radius, Entity self) {
    return world.derived<PlaneIndex>().within(centre, radius, self);
}

void add(Schedule& schedule) {
    SystemBuilder system = schedule.each("plane", Stage::fixed, glide).reads<Plane>();
    system.owns<Plane>(may_create_plane);
    system.provide("plane neighbours", seen_by).reads<Plane, Position, Sight>();
    system.invariant("a position is finite", [](const Position& position) {
        return std::isfinite(position.x) && std::isfinite(position.y);
    });
    schedule.each("plane followers", Stage::late, trail).reads<Plane>();
}

}  // namespace takt::plane
