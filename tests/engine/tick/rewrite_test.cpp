#include "support/toys.hpp"

namespace test {
namespace {

struct Sick {
    bool yes;
};
TAKT_DESCRIBE(Sick, yes)

struct Diary {
    std::vector<std::string> entries;
};
TAKT_DESCRIBE(Diary, entries)

std::string sick_ones(const takt::World& world) {
    std::string marks;
    world.each([&](const Sick& sick) { marks += sick.yes ? 'X' : '.'; });
    return marks;
}

TEST_CASE("an infection moves one hop a tick, whatever the order") {
    const auto neighbours = [](Entity self) {
        return std::array{Entity{self.index - 1, 0}, Entity{self.index + 1, 0}};
    };
    Schedule schedule;
    if (GENERATE(true, false)) {
        schedule.each("catch", Stage::update, [=](Sick& sick, Entity self, Context& ctx) {
            for (const Entity other : neighbours(self)) {
                sick.yes = sick.yes || (ctx.alive(other) && ctx.get<Sick>(other).yes);
            }
        });
    } else {
        schedule.merge<Sick>(takt::last_wins);
        schedule.each("spread", Stage::update, [=](const Sick& sick, Entity self, Context& ctx) {
            for (const Entity other : neighbours(self)) {
                if (sick.yes) {
                    ctx.propose().set(takt::if_alive(other), Sick{true});
                }
            }
        });
    }
    Simulation sim{schedule};
    for (int i = 0; i != 7; ++i) {
        sim.spawn(Sick{i == 3});
    }
    for (const char* expected : {"..XXX..", ".XXXXX.", "XXXXXXX"}) {
        sim.tick();
        CHECK(sick_ones(sim.world()) == expected);
    }
}

TEST_CASE("rewriters of one type chain in plan order, and all other reads see the snapshot") {
    Schedule schedule;
    schedule.each("drag", Stage::update, [](Purse& speed) noexcept { speed.coins /= 2; })
        .after("gravity");
    schedule.each("gravity", Stage::update, [](Purse& speed) noexcept { speed.coins += 10; });
    schedule
        .each("move", Stage::update,
              [](Point& point, const Purse& speed) noexcept {
                  point.x += static_cast<int>(speed.coins);
              })
        .after("drag");
    schedule.each("trail", Stage::late, [](Point& point) noexcept { point.x += 100; });
    schedule.each("recall", Stage::late,
                  [](Point& point, const Point& before) noexcept { point.y = before.x; });
    Simulation sim{schedule};
    const Entity stone = sim.spawn(Purse{4}, Point{0, 0});
    const takt::World start = sim.world();
    sim.tick();
    CHECK(sim.world().get<Purse>(stone).coins == 7);
    CHECK(sim.world().get<Point>(stone) == Point{104, 4});
    CHECK(start.get<Point>(stone) == Point{0, 0});
}

TEST_CASE("rewrites come before sets, and translators still see the snapshot") {
    Schedule schedule;
    schedule.each("double", Stage::input, [](Purse& purse) noexcept { purse.coins *= 2; });
    schedule.translate("match", [](UpdateSet& set, Entity actor, const Ping&, Context& ctx) {
        set.add(actor, &Purse::coins, ctx.get<Purse>(actor).coins);
    });
    Simulation sim{schedule};
    const Entity ann = sim.spawn(Purse{5});
    sim.tick();
    sim.submit(ann, Ping{});
    sim.tick();
    CHECK(sim.world().get<Purse>(ann).coins == 30);
    sim.tick();
    CHECK(sim.world().get<Purse>(ann).coins == 60);
}

TEST_CASE("an entity whose rewrite breaks an invariant keeps its old rows, and that is reported") {
    Schedule schedule = no_overdraft();
    schedule.each("rent", Stage::update, [](Purse& purse, Diary& diary) {
        purse.coins -= 5;
        diary.entries.emplace_back("paid the rent for this tick");
    });
    Simulation sim{schedule};
    const Entity rich = sim.spawn(Purse{12}, Diary{});
    const Entity poor = sim.spawn(Purse{7}, Diary{});
    sim.tick();
    const takt::TickReport& report = sim.tick();
    REQUIRE(report.rejections.size() == 1);
    CHECK(report.rejections[0].actor == poor);
    CHECK(report.rejections[0].origin == "rent");
    CHECK(report.rejections[0].reason == "no overdraft");
    CHECK(sim.world().get<Diary>(rich).entries.size() == 2);
    CHECK(sim.world().get<Diary>(poor).entries.size() == 1);
    CHECK(sim.world().get<Purse>(poor).coins == 2);
}

TEST_CASE("two rewrites that are each fine alone cannot together break an invariant") {
    Schedule schedule;
    schedule.invariant("covered",
                       [](const Point& debt, const Purse& purse) { return debt.x <= purse.coins; });
    schedule.each("borrow", Stage::update, [](Point& debt) { debt.x += 6; });
    schedule.each("spend", Stage::update, [](Purse& purse) { purse.coins -= 6; });
    Simulation sim{schedule};
    const Entity ann = sim.spawn(Purse{10}, Point{0, 0});
    CHECK(sim.tick().rejections.at(0).origin == "spend");
    CHECK(sim.world().get<Point>(ann).x == 6);
    CHECK(sim.world().get<Purse>(ann).coins == 10);
}

TEST_CASE("a rewrite touches only the entities that match, as they come and go") {
    Schedule schedule;
    schedule.each("count", Stage::update,
                  [](Purse& purse, const Point&) noexcept { purse.coins += 1; });
    if (GENERATE(false, true)) {
        schedule.system("observer", Stage::update,
                        [](Context&) {});  // Makes the rewrite use shadows.
    }
    Bench bench{schedule};
    std::vector<std::int64_t> expected(9000);
    for (std::size_t i = 0; i != expected.size(); ++i) {
        bench.sim.spawn(Purse{0});
    }
    for (const auto& [first, stride] :
         {std::pair{0U, 1U}, {600U, 3U}, {8990U, 1U}, {5U, 1000U}, {0U, 1U}}) {
        bench.edit([&, start = first, step = stride](UpdateSet& set) {
            bench.world().each([&](Entity entity, const Point&) { set.remove<Point>(entity); });
            for (std::uint32_t i = start; i < expected.size(); i += step) {
                set.insert(Entity{i, 0}, Point{});
                expected[i] += 1;
            }
        });
        bench.sim.tick();
        std::vector<std::int64_t> counts;
        bench.world().each([&](const Purse& purse) { counts.push_back(purse.coins); });
        REQUIRE(counts == expected);
    }
}

}  // namespace
}  // namespace test
