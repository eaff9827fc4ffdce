#include "support/toys.hpp"

#include <takt/plane.hpp>

#include <cmath>

namespace test {
namespace {

namespace plane = takt::plane;
using plane::Position;

Simulation on_plane(const plane::Plane& shape, Schedule schedule = {}) {
    plane::add(schedule);
    Simulation sim{schedule, quiet()};
    sim.set_resource(shape);
    return sim;
}

TEST_CASE("on a plane, velocity wraps around or stops at the edge, and followers keep up") {
    for (const bool wraps : {true, false}) {
        Simulation sim = on_plane({10, 5, wraps});
        const Entity ship = sim.spawn(Position{9.5, 1}, plane::Velocity{1, -1.25});
        const Entity boat = sim.spawn(Position{}, plane::Follows{ship, -2, 0});
        const Entity gull = sim.spawn(Position{}, plane::Follows{boat, 0, 1});
        sim.tick();
        CHECK(sim.world().get<Position>(ship) == (wraps ? Position{0.5, 4.75} : Position{10, 0}));
        CHECK(sim.world().get<Position>(gull) == (wraps ? Position{8.5, 0.75} : Position{8, 1}));
    }
    CHECK(plane::confined({10, 5, true}, {-1e-30, 5}) == Position{0, 0});
}

TEST_CASE("a position that is not finite is rejected") {
    Simulation sim = on_plane({10, 10});
    const Entity lost = sim.spawn(Position{1, 1}, plane::Velocity{std::nan(""), 0});
    CHECK(sim.tick().rejections.at(0).reason == "a position is finite");
    CHECK(sim.world().get<Position>(lost) == Position{1, 1});
    CHECK_ERROR(on_plane({0, 1}), "must be above 0");
}

TEST_CASE("neighbours on a plane are those that a search of everyone finds, nearest first") {
    takt::Rng rng{takt::Seed{6}};
    for (const bool wraps : {true, false}) {
        Simulation sim = on_plane({20, 12, wraps});
        // In quarters, so that many lie exactly on a radius or on each other.
        const auto anywhere = [&] {
            return Position{rng.uniform(0, 79) / 4.0, rng.uniform(0, 47) / 4.0};
        };
        for (int i = 0; i != 400; ++i) {
            sim.spawn(anywhere());
        }
        const auto gap = [&](double a, double b, double length) {
            return wraps ? std::min(std::abs(a - b), length - std::abs(a - b)) : std::abs(a - b);
        };
        for (int query = 0; query != 60; ++query) {
            const Position centre = anywhere();
            const double radius = query == 0 ? HUGE_VAL : rng.uniform(0, 44) / 4.0;
            std::vector<std::pair<double, Entity>> expected;
            sim.world().each([&](Entity entity, const Position& at) {
                const double dx = gap(at.x, centre.x, 20);
                const double dy = gap(at.y, centre.y, 12);
                if (dx * dx + dy * dy <= radius * radius) {
                    expected.emplace_back(std::sqrt(dx * dx + dy * dy), entity);
                }
            });
            std::ranges::sort(expected);
            std::vector<std::pair<double, Entity>> found;
            for (const plane::Neighbour& each : plane::within(sim.world(), centre, radius)) {
                found.emplace_back(each.distance, each.entity);
            }
            CHECK(found == expected);
        }
    }
}

TEST_CASE("a wrap by whole widths gives 0, and never -0") {
    const Position wrapped = confined(plane::Plane{10, 4, true}, {-10, -8});
    CHECK(takt::to_json(takt::ValueView::of(wrapped)) == R"({"x":0,"y":0})");
}

TEST_CASE("an agent on a plane sees the shortest way to each neighbour") {
    Schedule schedule;
    schedule.each("chase", Stage::update,
                  [](plane::Velocity& velocity, const takt::Given<plane::Neighbours>& seen) {
                      velocity = {seen->at(0).dx, seen->at(0).dy};
                  });
    Simulation sim = on_plane({10, 10, true}, schedule);
    const Entity hunter = sim.spawn(Position{0.5, 5}, plane::Velocity{}, plane::Sight{3});
    sim.spawn(Position{8.5, 6});
    sim.tick();
    CHECK(sim.world().get<plane::Velocity>(hunter).x == -2);
    CHECK(sim.world().get<plane::Velocity>(hunter).y == 1);
}

}  // namespace
}  // namespace test
