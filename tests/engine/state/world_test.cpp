#include "support/toys.hpp"

#include <atomic>
#include <map>
#include <thread>

namespace test {
namespace {

Schedule interest() {
    Schedule schedule;
    schedule.each("interest", Stage::update, [](Purse& purse) noexcept { purse.coins += 1; });
    return schedule;
}

TEST_CASE("a stale handle is an error, never another entity") {
    Bench bench;
    const Entity old = bench.sim.spawn("ann", Purse{1});
    bench.edit([&](UpdateSet& set) { set.destroy(old); });
    const Entity successor = bench.sim.spawn("ann", Purse{2});

    CHECK(successor == Entity{old.index, 1});
    CHECK_FALSE(bench.world().alive(old));
    CHECK(bench.world().try_get<Purse>(old) == nullptr);
    CHECK(bench.world().name_of(old).empty());
    CHECK(bench.world().find("ann") == successor);
    CHECK_ERROR(bench.coins(old), "cannot get Purse of #0: the entity is gone");
    CHECK_ERROR(bench.coins(Entity{}), "the handle is null");
    CHECK_ERROR(bench.world().get<Point>(successor), "cannot get Point of \"ann\": it has none");
    CHECK(bench.run({pay(old, successor, 1), pay(successor, Entity{}, 1)}) ==
          Codes{Code::gone, Code::gone});
    CHECK(bench.coins(successor) == 2);
}

TEST_CASE("a spawn takes the lowest free index, and an index is free only after commit") {
    Bench bench;
    for (int i = 0; i != 1200; ++i) {
        bench.sim.spawn();
    }
    const auto spawn = [](UpdateSet& set) { set.spawn(); };
    bench.run({[](UpdateSet& set) {
                   set.destroy(Entity{700, 0});
               },
               [](UpdateSet& set) {
                   set.destroy(Entity{3, 0});
               },
               spawn});
    CHECK(bench.report.receipts[2].spawned == std::vector{Entity{1200, 0}});
    CHECK(bench.sim.spawn() == Entity{3, 1});
    CHECK(bench.sim.spawn() == Entity{700, 1});
    CHECK(bench.sim.spawn() == Entity{1201, 0});
}

TEST_CASE("names are unique, and many can be found") {
    Bench bench;
    for (int i = 0; i != 3000; ++i) {
        bench.sim.spawn("n" + std::to_string(i));
    }
    for (std::uint32_t i = 0; i != 3000; ++i) {
        REQUIRE(bench.world().find("n" + std::to_string(i)) == Entity{i, 0});
    }
    CHECK_FALSE(bench.world().find("n3000"));
    CHECK_FALSE(bench.world().find(""));
    CHECK_ERROR(bench.sim.spawn("n7"), "the name \"n7\" is taken");
}

TEST_CASE("each joins components in index order, and is not disturbed by edits") {
    Bench bench;
    std::vector<Entity> expected;
    for (int i = 0; i != 2000; ++i) {
        const Entity entity = i % 7 == 0 || i < 600 ? bench.sim.spawn(Purse{i}) : bench.sim.spawn();
        if (i % 7 == 0 && i > 520) {
            expected.push_back(entity);
        }
    }
    for (auto entity = expected.rbegin(); entity != expected.rend(); ++entity) {
        bench.edit([&](UpdateSet& set) { set.insert(*entity, Point{}); });
    }
    std::vector<Entity> seen;
    bench.world().each([&](const Point&, Entity entity, const Purse& purse) {
        REQUIRE(purse.coins == entity.index);
        seen.push_back(entity);
        bench.edit([&](UpdateSet& set) { set.destroy(takt::if_alive(expected.back())); });
    });
    CHECK(seen == expected);
    CHECK(bench.world().count<Point>() == expected.size() - 1);
}

TEST_CASE("a resource is a single value that must be put there first") {
    Bench bench;
    CHECK(bench.world().try_resource<Purse>() == nullptr);
    CHECK_ERROR(bench.world().resource<Purse>(), "no resource Purse");
    bench.sim.set_resource(Purse{1});
    bench.sim.set_resource(Purse{2});
    const Entity ann = bench.sim.spawn(Purse{3});
    bench.edit([&](UpdateSet& set) { set.destroy(ann); });
    CHECK(bench.world().resource<Purse>().coins == 2);
}

TEST_CASE("a fork shares nothing that either side can change, and carries the queue") {
    Schedule schedule = interest();
    schedule.translate("gift", [](UpdateSet& set, Entity to, const Ping& gift) {
        set.add(to, &Purse::coins, gift.number);
    });
    Simulation sim{schedule};
    const Entity ann = sim.spawn(Purse{0});
    sim.submit(ann, Ping{100});
    Simulation twin = sim.fork();
    Simulation other = sim.fork();
    other.submit(ann, Ping{20});
    for (Simulation* each : {&sim, &twin, &other}) {
        each->tick();
    }
    CHECK(sim.world().get<Purse>(ann).coins == 101);
    CHECK(other.world().get<Purse>(ann).coins == 121);
    CHECK(twin.hash() == sim.hash());

    const takt::TickReport& report = other.tick();
    other.submit(ann, Ping{5});
    other.restore(sim.world());
    CHECK(report.tick == 2);
    other.tick();
    sim.tick();
    CHECK(other.hash() == sim.hash());
}

TEST_CASE("snapshots can be read and hashed from other threads while the simulation goes on") {
    Schedule schedule = interest();
    schedule.system("stock", Stage::late, [](Context& ctx) {
        ctx.propose().insert(Stock::row(std::to_string(ctx.tick())), 1);
    });
    Simulation sim{schedule, {.parallel_from = 0}};
    constexpr std::size_t accounts = 5000;
    for (std::size_t i = 0; i != accounts; ++i) {
        sim.spawn(Purse{0});
    }
    std::atomic<int> wrong{0};
    std::vector<std::thread> readers;
    for (int i = 0; i != 12; ++i) {
        readers.emplace_back([&wrong, world = sim.world(), hash = sim.fork().hash()] {
            std::uint64_t total = 0;
            world.each(
                [&](const Purse& purse) { total += static_cast<std::uint64_t>(purse.coins); });
            const bool right = total == world.tick() * accounts && world.hash() == hash &&
                               world.table<Stock>().size() == world.tick();
            wrong += right ? 0 : 1;
        });
        sim.tick();
        sim.tick();
    }
    for (std::thread& reader : readers) {
        reader.join();
    }
    CHECK(wrong == 0);
}

TEST_CASE("a random entity is any other with the component, whether that is rare or common") {
    for (const int spacing : {2, 97}) {
        Bench bench;
        std::map<Entity, int> counts;
        for (int i = 0; i != 1200; ++i) {
            i % spacing == 0 ? void(counts[bench.sim.spawn(Purse{})]) : void(bench.sim.spawn());
        }
        const Entity excepted = counts.begin()->first;
        counts.erase(excepted);
        takt::Rng rng{7};
        for (std::size_t left = 200 * counts.size(); left != 0; --left) {
            ++counts.at(bench.world().random_entity(takt::type_of<Purse>(), rng, excepted));
        }
        // Five standard deviations of a count are about 70.
        CHECK(std::ranges::all_of(
            counts, [](const auto& each) { return std::abs(each.second - 200) < 70; }));
        CHECK_FALSE(bench.world().random_entity(takt::type_of<Point>(), rng));
    }
}

}  // namespace
}  // namespace test
