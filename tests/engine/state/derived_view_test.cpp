#include "support/toys.hpp"

#include <atomic>

namespace test {
namespace {

std::atomic<int>& builds() {
    static std::atomic<int> count;
    return count;
}

struct Total {
    explicit Total(const takt::Reader& world) {
        ++builds();
        world.each([&](const Purse& purse) { coins += purse.coins; });
    }
    std::int64_t coins = 0;
};

struct Average {
    explicit Average(const takt::Reader& world)
        : coins{world.derived<Total>().coins / static_cast<std::int64_t>(world.entity_count())} {}
    std::int64_t coins;
};

struct Age {
    explicit Age(const takt::Reader& world) : ticks{world.tick()} {}
    std::uint64_t ticks;
};

struct Circular {
    explicit Circular(const takt::Reader& world) { static_cast<void>(world.derived<Circular>()); }
};

TEST_CASE("a derived view is built on first use, and again only when its inputs changed") {
    builds() = 0;
    Bench bench;
    CHECK(bench.world().derived<Total>().coins == 0);
    const Entity ann = bench.sim.spawn(Purse{5}, Point{});
    const std::uint64_t hash = bench.sim.hash();
    CHECK(bench.world().derived<Total>().coins == 5);
    CHECK(bench.sim.hash() == hash);

    const takt::World before = bench.world();
    bench.run({[&](UpdateSet& set) { set.add(ann, &Point::x, 1); }});
    CHECK(bench.sim.fork().world().derived<Total>().coins == 5);
    CHECK(builds() == 2);

    bench.run({[&](UpdateSet& set) { set.add(ann, &Purse::coins, 1); }});
    CHECK(bench.world().derived<Total>().coins == 6);
    CHECK(before.derived<Total>().coins == 5);
    CHECK(builds() == 3);
}

TEST_CASE("a view follows other views, the entities and the clock") {
    Bench bench;
    const Entity ann = bench.sim.spawn(Purse{6});
    CHECK(bench.world().derived<Average>().coins == 6);
    bench.sim.spawn();
    CHECK(bench.world().derived<Average>().coins == 3);
    CHECK(bench.world().derived<Age>().ticks == 0);
    bench.run({[&](UpdateSet& set) { set.add(ann, &Purse::coins, 2); }});
    CHECK(bench.world().derived<Average>().coins == 4);
    CHECK(bench.world().derived<Age>().ticks == 1);
    CHECK_ERROR(bench.world().derived<Circular>(), "asks for itself");
}

TEST_CASE("parallel chunks share one view of the snapshot") {
    builds() = 0;
    Schedule schedule;
    schedule.each("share", Stage::update,
                  [](Purse& purse, Context& ctx) { purse.coins = ctx.derived<Total>().coins; });
    Simulation sim{schedule, {.threads = 8}};
    for (int i = 0; i != 20'000; ++i) {
        sim.spawn(Purse{1});
    }
    sim.tick();
    sim.tick();
    CHECK(builds() == 2);
    CHECK(sim.world().derived<Total>().coins == 20'000LL * 20'000 * 20'000);
}

TEST_CASE("a view that is defined at run time is cached, and is never taken for a later one") {
    Bench bench;
    bench.sim.spawn(Purse{5});
    for (const std::size_t offset : {10U, 20U}) {
        int count = 0;
        const takt::DerivedView purses{[&](const takt::Reader& world) {
            ++count;
            return takt::Value::of(world.count<Purse>() + offset);
        }};
        const std::size_t before = bench.world().count<Purse>();
        CHECK(bench.world().derived(purses)->as<std::size_t>() == before + offset);
        bench.sim.spawn(Purse{1});
        CHECK(bench.world().derived(purses)->as<std::size_t>() == before + 1 + offset);
        CHECK(bench.world().derived(purses) == bench.world().derived(purses));
        CHECK(count == 2);
    }
}

}  // namespace
}  // namespace test
