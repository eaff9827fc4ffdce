#include "support/toys.hpp"

namespace test {
namespace {

TEST_CASE("a false condition does not skip successors, and a throw does") {
    Schedule schedule;
    schedule.system("first", Stage::update, idle).when([](const Ping& mode) {
        if (mode.number < 0) {
            throw std::runtime_error{"no such mode"};
        }
        return mode.number == 1;
    });
    schedule.system("second", Stage::update, idle).after("first");
    Simulation sim{schedule, quiet()};
    CHECK_CONTAINS(sim.tick().failures.at(0).detail, "takes the resource Ping");
    sim.set_resource(Ping{1});
    CHECK(turns_of(sim.tick()) == "first second");
    sim.set_resource(Ping{0});
    const takt::TickReport& report = sim.tick();
    CHECK(turns_of(report) == "first:condition_false second");
    CHECK(report.skips.at(0).reason == "its run condition is false");
    CHECK(report.skips.at(0).where.line != 0);
    sim.set_resource(Ping{-1});
    CHECK(turns_of(sim.tick()) == "first:threw second:dependency_failed");
}

TEST_CASE("all conditions must hold, and they read the snapshot") {
    Schedule schedule;
    schedule.each("grow", Stage::update, [](Purse& purse) noexcept { ++purse.coins; });
    schedule.each("late bloomer", Stage::update, [](Point& point) noexcept { ++point.x; })
        .after("grow")
        .when([](const Ping* pause) { return pause == nullptr; })
        .when([](const takt::Reader& world) {
            return world.get<Purse>({0, 0}).coins >= 1;
        });
    Simulation sim{schedule};
    sim.spawn(Purse{0}, Point{});
    CHECK(turns_of(sim.tick()) == "grow late bloomer:condition_false");
    CHECK(turns_of(sim.tick()) == "grow late bloomer");
    sim.set_resource(Ping{});
    CHECK(turns_of(sim.tick()) == "grow late bloomer:condition_false");
}

TEST_CASE("every counts ticks, from an offset") {
    Schedule schedule;
    std::vector<std::uint64_t> thirds;
    std::vector<std::uint64_t> offset;
    schedule.system("a", Stage::update, [&](Context& ctx) { thirds.push_back(ctx.tick()); })
        .every(3);
    schedule.system("b", Stage::late, [&](Context& ctx) { offset.push_back(ctx.tick()); })
        .every(3, 1);
    Simulation sim{schedule};
    CHECK(turns_of(sim.tick()) == "a:not_due b");
    for (int tick = 2; tick <= 7; ++tick) {
        sim.tick();
    }
    CHECK(thirds == std::vector<std::uint64_t>{3, 6});
    CHECK(offset == std::vector<std::uint64_t>{1, 4, 7});
    CHECK_ERROR(schedule.system("c", Stage::late, idle).every(0), "cannot run every 0");
    CHECK_ERROR(schedule.system("d", Stage::late, idle).every(3, 3), "at offset 3");
}

TEST_CASE("a system that is enabled again has its old place") {
    Schedule schedule;
    schedule.each("add", Stage::update, [](Purse& purse) { purse.coins += 1; });
    schedule.each("double", Stage::update, [](Purse& purse) { purse.coins *= 2; });
    Simulation sim{schedule};
    const Entity ann = sim.spawn(Purse{1});
    sim.disable("add");
    CHECK(turns_of(sim.tick()) == "add:disabled double");
    sim.enable("add");
    CHECK(turns_of(sim.tick()) == "add double");
    CHECK(sim.world().get<Purse>(ann).coins == (1 * 2 + 1) * 2);
}

TEST_CASE("a query that matches nothing is skipped, and keeps its events") {
    Schedule schedule;
    schedule.each("listen", Stage::update,
                  [](Purse& purse, const Point&, takt::Events<Ping> pings) {
                      purse.coins += static_cast<std::int64_t>(pings.size());
                  });
    schedule.system("after", Stage::update, idle).after("listen");
    Bench bench{schedule};
    CHECK(turns_of(bench.sim.tick()) == "listen:no_match after");
    const Entity ann = bench.sim.spawn(Purse{0});
    bench.sim.spawn(Point{});
    bench.edit([](UpdateSet& set) { set.emit(Ping{}); });
    CHECK(turns_of(bench.sim.tick()) == "listen:no_match after");
    bench.edit([&](UpdateSet& set) { set.insert(ann, Point{}); });
    CHECK(turns_of(bench.sim.tick()) == "listen after");
    CHECK(bench.coins(ann) == 1);
}

}  // namespace
}  // namespace test
