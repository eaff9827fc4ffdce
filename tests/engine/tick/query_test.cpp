#include "support/toys.hpp"

#include <algorithm>

namespace test {
namespace {

constexpr std::int32_t population = 5000;

/// Entity `i` has a Purse if 2 divides it, a Point if 3 does and it is past 1,000, and a Ping if 5
/// does.
void populate(Simulation& sim) {
    REQUIRE(sim.edit([](UpdateSet& set) {
                   for (std::int32_t i = 0; i != population; ++i) {
                       const Entity entity = set.spawn();
                       if (i % 2 == 0) {
                           set.insert(entity, Purse{0});
                       }
                       if (i % 3 == 0 && i > 1000) {
                           set.insert(entity, Point{i, 0});
                       }
                       if (i % 5 == 0) {
                           set.insert(entity, Ping{});
                       }
                   }
               })
                .accepted);
}

TEST_CASE("required, optional and excluded components select the same on any threads") {
    const int mode = GENERATE(0, 1, 2);
    const unsigned threads = GENERATE(1U, 8U);
    Schedule schedule;
    auto builder = schedule
                       .each("mark", Stage::update,
                             [](Purse& purse, Point* point) {
                                 purse.coins = point == nullptr ? -1 : point->x;
                                 if (point != nullptr) {
                                     point->y = 7;
                                 }
                             })
                       .without<Ping>();
    if (mode != 0) {
        mode == 1 ? builder.parallel() : builder.serial();
    }
    Simulation sim{schedule, threaded(threads)};
    populate(sim);
    const takt::World before = sim.world();
    sim.tick();
    int wrong = 0;
    sim.world().each([&](Entity entity) {
        const auto i = static_cast<std::int32_t>(entity.index);
        const bool matches = i % 2 == 0 && i % 5 != 0;
        const Point* point = sim.world().try_get<Point>(entity);
        const std::int64_t coins = !matches ? 0 : point == nullptr ? -1 : i;
        wrong += i % 2 == 0 && sim.world().get<Purse>(entity).coins != coins ? 1 : 0;
        wrong += point != nullptr && point->y != (matches ? 7 : 0) ? 1 : 0;
        wrong += point != nullptr && before.get<Point>(entity).y != 0 ? 1 : 0;
    });
    CHECK(wrong == 0);
    CHECK(sim.world().count<Point>() == before.count<Point>());
}

TEST_CASE(
    "a serial query meets its entities in index order, and one that requires none meets all") {
    std::vector<std::uint32_t> with_ping;
    std::size_t lacking = 0;
    Schedule schedule;
    schedule
        .each("tagged", Stage::update,
              [&](Entity entity) noexcept { with_ping.push_back(entity.index); })
        .with<Ping>()
        .serial();
    schedule
        .each("all", Stage::update,
              [&](const Purse* purse, const Link* link) {
                  lacking += purse == nullptr && link == nullptr ? 1 : 0;
              })
        .serial();
    Simulation sim{schedule, threaded(8)};
    populate(sim);
    for (int tick = 0; tick != 2; ++tick) {
        with_ping.clear();
        sim.tick();
        CHECK(with_ping.size() == population / 5);
        CHECK(std::ranges::is_sorted(with_ping));
    }
    CHECK(lacking == 2 * (population / 2));
}

TEST_CASE("a parallel query has a task for each page, however small the world") {
    Schedule schedule;
    schedule.each("think", Stage::update, [](Purse& purse) { ++purse.coins; }).parallel();
    takt::Options options;
    options.timed = true;
    Simulation sim{schedule, options};
    populate(sim);
    CHECK(std::ranges::count(sim.tick().timings, "think", &takt::Timing::name) == 10);
}

TEST_CASE("a small plain stage gives the same by its short way as by the long way") {
    Schedule schedule;
    schedule.each("add", Stage::update, [](Entity self, Purse& purse, const Point& point) noexcept {
        purse.coins += point.x + static_cast<int>(self.generation);
    });
    schedule.each("double", Stage::update, [](Purse& purse) noexcept { purse.coins *= 2; })
        .with<Ping>();
    schedule.each("idle", Stage::update, [](Link&) noexcept {});
    takt::Options options;
    options.timed = GENERATE(false, true);  // Timing takes the long way.
    Bench bench{schedule, options};
    bench.edit([&](UpdateSet& set) { set.destroy(set.spawn()); });
    const std::array all{bench.sim.spawn(Purse{1}, Point{2, 0}, Ping{}), bench.sim.spawn(Purse{1}),
                         bench.sim.spawn(Purse{1}, Point{5, 0})};
    const takt::World before = bench.world();
    const std::uint64_t hash = before.hash();
    CHECK(turns_of(bench.sim.tick()) == "add double idle:no_match");
    CHECK(bench.coins(all[0]) == (1 + 2 + 1) * 2);
    CHECK(bench.coins(all[1]) == 1);
    CHECK(bench.coins(all[2]) == 1 + 5);
    CHECK(before.get<Purse>(all[0]).coins == 1);
    CHECK(before.hash() == hash);
}

TEST_CASE("optional rewrites are guarded by invariants and owners") {
    Schedule schedule = no_overdraft();
    schedule.system("map").owns<Point>([](const takt::RowRequest&) { return true; });
    schedule.each("meddle", Stage::update, [](Ping& ping, Purse* purse, Point* point) {
        ++ping.number;
        if (purse != nullptr) {
            --purse->coins;
        }
        if (point != nullptr) {
            point->x = 0;
        }
    });
    Simulation sim{schedule};
    const std::array entities{sim.spawn(Ping{}), sim.spawn(Ping{}, Purse{0}),
                              sim.spawn(Ping{}, Point{1, 1}), sim.spawn(Ping{}, Purse{1}, Point{})};
    const takt::TickReport& report = sim.tick();
    REQUIRE(report.rejections.size() == 2);
    CHECK(report.rejections[0].code == Code::invariant);
    CHECK(report.rejections[1].code == Code::not_owner);
    for (std::size_t i = 0; i != entities.size(); ++i) {
        CHECK(sim.world().get<Ping>(entities[i]).number == (i == 0 || i == 3 ? 1 : 0));
    }
}

TEST_CASE("a query over run-time types has optional and excluded components too") {
    Schedule schedule;
    const takt::Query query{.rewrites = {takt::type_of<Purse>()},
                            .optional_reads = {takt::type_of<Point>()}};
    schedule
        .each("copy", Stage::update, query,
              [](Context&, std::span<const takt::ValueRef> rewrites,
                 std::span<const takt::ValueView> reads) {
                  rewrites[0].as<Purse>().coins =
                      reads[0] ? reads[0].as<Point>().x : static_cast<int>(reads.size());
              })
        .without({takt::type_of<Ping>()});
    Bench bench{schedule};
    const std::array entities{bench.sim.spawn(Purse{}, Point{9, 0}), bench.sim.spawn(Purse{}),
                              bench.sim.spawn(Purse{}, Ping{})};
    bench.sim.tick();
    CHECK(bench.coins(entities[0]) == 9);
    CHECK(bench.coins(entities[1]) == 1);
    CHECK(bench.coins(entities[2]) == 0);
}

}  // namespace
}  // namespace test
