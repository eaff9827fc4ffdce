#include "support/heap.hpp"
#include "support/toys.hpp"

namespace test {
namespace {

template <class Work>
std::size_t bytes_allocated_by(Work work) {
    const std::size_t before = heap().bytes;
    work();
    return heap().bytes - before;
}

Schedule busy_town() {
    Schedule schedule = no_overdraft();
    schedule.shuffled(Stage::update);
    schedule.each("walk", Stage::fixed, [](Point& point) noexcept { point.x += 1; });
    schedule.each("drift", Stage::update,
                  [](Point& point, Context& ctx) { point.y = ctx.rng().uniform(0, 9); });
    schedule.agent("giver", Stage::update, [](const Link& neighbour) { return neighbour; });
    schedule.translate("give", [](UpdateSet& set, Entity giver, const Link& gift) {
        set.require(giver.index % 10 != 0, "every tenth entity is too mean to give anything");
        set.subtract(giver, &Purse::coins, 0);
        set.add(gift.to, &Purse::coins, 0);
        set.emit(Ping{});
    });
    schedule
        .system("greed", Stage::late,
                [](Context& ctx, takt::Events<Ping> pings) {
                    ctx.propose().subtract(Entity{0, 0}, &Purse::coins, 1000 + pings.size());
                })
        .priority(2);
    return schedule;
}

Simulation populated(const Schedule& schedule, std::uint32_t count) {
    Simulation sim{schedule, {.threads = 1}};
    for (std::uint32_t i = 0; i != count; ++i) {
        sim.spawn(Purse{5}, Point{}, Link{{(i + 1) % count, 0}});
    }
    return sim;
}

/// What a world alone takes in which every `stride`th of 20,000 entities is left with a purse.
std::size_t bytes_for_purses(std::uint32_t stride, bool all_had_one) {
    const std::size_t before = heap().in_use;
    const takt::World world = [&] {
        Bench bench;
        bench.edit([&](UpdateSet& set) {
            for (std::uint32_t index = 0; index != 20'000; ++index) {
                all_had_one || index % stride == 0 ? set.spawn(Purse{}) : set.spawn();
            }
        });
        bench.edit([&](UpdateSet& set) {
            for (std::uint32_t index = 0; all_had_one && index != 20'000; ++index) {
                index % stride == 0 ? void() : set.remove<Purse>(Entity{index, 0});
            }
        });
        return bench.world();
    }();
    return heap().in_use - before;
}

TEST_CASE("a component's memory follows its rows, also after most have been removed") {
    const bool all_had_one = GENERATE(false, true);
    bytes_for_purses(20'000, all_had_one);  // Types are described once, and for good.
    const std::size_t bare = bytes_for_purses(20'000, all_had_one);
    const std::size_t full = bytes_for_purses(1, all_had_one) - bare;
    CHECK(full > 19'000 * sizeof(Purse));
    CHECK(bytes_for_purses(16, all_had_one) - bare < full / 5);
    CHECK(bytes_for_purses(128, all_had_one) - bare < full / 12);
}

TEST_CASE("a steady tick allocates nothing") {
    Simulation sim = populated(busy_town(), 300);
    const auto tick = [&] {
        sim.submit(Entity{0, 0}, Link{{1, 0}});
        sim.submit(Entity{1, 0}, Link{{2, 0}});
        sim.tick();
        static_cast<void>(sim.hash());
    };
    CHECK(bytes_allocated_by(tick) > 0);
    tick();
    tick();
    CHECK(bytes_allocated_by(tick) == 0);
    CHECK(bytes_allocated_by(tick) == 0);
}

TEST_CASE("a steady tick of every kind of system, run or skipped, allocates nothing") {
    Schedule schedule;
    schedule.each("walk", Stage::input, [](Point& point) noexcept { point.x += 1; });
    schedule.each("tire", Stage::fixed, [](Purse& purse) noexcept { purse.coins -= 1; });
    schedule.each("follow", Stage::update, [](Link&, takt::Change<Point>) {});
    schedule.system("rest", Stage::update, [] {}).when([](const Ping* ping) {
        return ping != nullptr;
    });
    schedule.chunked("count", Stage::late, [](takt::Task task) { return task.index; })
        .tasks(4)
        .reduce(std::size_t{0}, std::plus{}, [](std::size_t) {});
    schedule.pipeline("shift", Stage::late, [](const Point& point) { return point.x; })
        .step([](std::span<std::int32_t>, std::span<const std::int32_t>) {})
        .scatter([](std::int32_t x, Entity entity, Context& ctx) {
            ctx.propose().add(entity, &Point::y, x);
        });
    Simulation sim = populated(schedule, 8);
    for (int tick = 0; tick != 3; ++tick) {
        sim.tick();
    }
    CHECK(turns_of(sim.tick()) == "walk tire follow rest:condition_false count shift");
    CHECK(bytes_allocated_by([&] { sim.tick(); }) == 0);
}

TEST_CASE("a fork costs the same at any size, and writing one table row after it costs a path") {
    const auto costs_at = [](std::uint32_t count) {
        Simulation sim = populated({}, count);
        REQUIRE(sim.edit([&](UpdateSet& set) {
                       for (std::uint32_t i = 0; i != count; ++i) {
                           set.insert(Stock::row(std::to_string(i)), 0);
                       }
                   })
                    .accepted);
        std::optional<Simulation> fork;
        const std::size_t forking = bytes_allocated_by([&] { fork = sim.fork(); });
        const std::size_t writing = bytes_allocated_by([&] {
            static_cast<void>(sim.edit([](UpdateSet& set) { set.add(Stock::row("7"), 1); }));
        });
        return std::pair{forking, writing};
    };
    const auto small = costs_at(100);
    const auto large = costs_at(30'000);
    CHECK(large.first == small.first);
    CHECK(large.second < 2 * small.second);
}

TEST_CASE("after running out of memory at any point, a simulation refuses to tick until restored") {
    Schedule schedule = busy_town();
    schedule.handle("record", [](const Ping&, Entity giver, Context& ctx) {
        auto set = ctx.propose();
        set.insert(Stock::row("a gift from entity " + to_string(giver)), 1);
        set.destroy(set.spawn("a name that is too long to be inline", Point{}));
    });
    const Simulation start = populated(schedule, 5);
    Simulation undisturbed = start.fork();
    undisturbed.tick();

    int failures = 0;
    for (std::size_t spared = 0;; ++spared) {
        Simulation sim = start.fork();
        heap().failing = heap().allocations + spared;
        bool failed = false;
        try {
            sim.tick();
        } catch (const std::bad_alloc&) {
            failed = true;
        }
        heap().failing = SIZE_MAX;
        if (!failed) {
            REQUIRE(sim.hash() == undisturbed.hash());
            break;
        }
        // Either it refuses, or it had not yet begun and so can still do the whole tick.
        const std::string refusal = error_of([&] { sim.tick(); });
        REQUIRE((contains(refusal, "ran out of memory") || sim.hash() == undisturbed.hash()));
        failures += contains(refusal, "ran out of memory") ? 1 : 0;
        sim.restore(start.world());
        sim.tick();
        REQUIRE(sim.hash() == undisturbed.hash());
    }
    CHECK(failures > 50);
}

}  // namespace
}  // namespace test
