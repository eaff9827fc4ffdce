// What keys a rule's random draws, and that threads do not.

#include "support/toys.hpp"

#include <mutex>
#include <set>
#include <thread>

namespace test {
namespace {

using namespace std::chrono_literals;

int roll(Context& ctx) {
    return ctx.rng().uniform(0, INT32_MAX);
}

void stir(Point& point, Context& ctx) {
    point.x ^= roll(ctx);
}

std::size_t distinct(const std::vector<Ping>& pings) {
    std::set<int> numbers;
    for (const Ping& ping : pings) {
        numbers.insert(ping.number);
    }
    return numbers.size();
}

TEST_CASE("three attacks in one tick roll differently, at every place that can draw") {
    Schedule schedule;
    schedule.translate(
        "aim", [](UpdateSet& set, const Link&, Context& ctx) { set.emit(Ping{roll(ctx)}); });
    schedule.action("hit", [](takt::Staged& staged, const Link& attack) {
        staged.emit(Ping{roll(staged)});
        staged.emit(attack);
    });
    schedule.resolve("luck", [](takt::Proposal& set, Context& ctx) { set.emit(Ping{roll(ctx)}); });
    schedule.handle("bleed",
                    [](const Link&, Context& ctx) { ctx.propose().emit(Ping{roll(ctx)}); });
    schedule.agent("brute", Stage::input, [](const Point&) { return std::vector<Link>(3); });
    Simulation sim{schedule};
    const Entity ann = sim.spawn(Point{});
    std::vector<Ping> rolls;
    for (int tick = 0; tick != 2; ++tick) {
        for (int i = 0; i != 3; ++i) {
            sim.submit(ann, Link{});
        }
        std::ranges::copy(sim.tick().events_of<Ping>(), std::back_inserter(rolls));
        std::ranges::copy(sim.edit([](UpdateSet& set) { set.apply(Link{}); }).events_of<Ping>(),
                          std::back_inserter(rolls));
        std::ranges::copy(sim.edit([](UpdateSet& set) { set.apply(Link{}); }).events_of<Ping>(),
                          std::back_inserter(rolls));
    }
    CHECK(rolls.size() == 2 * (6 * 5 + 2 * 3));
    CHECK(distinct(rolls) == rolls.size());
}

TEST_CASE("adding a system or an entity changes no other draw, and the seed changes all") {
    const auto drawn = [](std::uint64_t seed, bool crowded) {
        Schedule schedule;
        if (crowded) {
            schedule.each("other", Stage::update,
                          [](Point& point, Context& ctx) { point.y = roll(ctx); });
        }
        schedule.each("stir", Stage::update, stir);
        Simulation sim{schedule, {.seed = seed}};
        crowded ? sim.spawn(Point{}) : sim.spawn();
        const Entity ann = sim.spawn(Point{});
        sim.tick();
        return sim.world().get<Point>(ann);
    };
    CHECK(drawn(1, true).x == drawn(1, false).x);
    CHECK(drawn(1, true).x != drawn(1, true).y);
    CHECK(drawn(1, false).x != drawn(2, false).x);
}

TEST_CASE("a key of the user's own stands in for the entity") {
    Schedule schedule;
    schedule.each("weather", Stage::update, [](const Point& place, Context& ctx) {
        ctx.propose().emit(
            Ping{ctx.rng(static_cast<std::uint64_t>(place.x)).uniform(0, INT32_MAX)});
    });
    Simulation sim{schedule};
    for (const int region : {0, 1, 0}) {
        sim.spawn(Point{region, 0});
    }
    const std::vector<Ping> rolls = sim.tick().events_of<Ping>();
    CHECK(rolls[0] == rolls[2]);
    CHECK(distinct(rolls) == 2);
    CHECK(sim.rng("map").next() == sim.fork().rng("map").next());
    CHECK(sim.rng("map").next() != sim.rng("loot").next());
}

TEST_CASE("the frame rate changes no fixed step") {
    const auto after_ticks_of = [](takt::Duration elapsed) {
        Schedule schedule;
        schedule.set_step(10ms);
        schedule.each("stir", Stage::fixed, stir);
        Simulation sim{schedule};
        const Entity ann = sim.spawn(Point{});
        while (sim.world().total_elapsed() != 210ms) {
            sim.tick(elapsed);
        }
        return sim.world().get<Point>(ann).x;
    };
    CHECK(after_ticks_of(3ms) == after_ticks_of(70ms));
    CHECK(after_ticks_of(3ms) != 0);
}

TEST_CASE("a large world uses several threads to the same result, and a small one uses none") {
    std::mutex mutex;
    std::set<std::thread::id> threads_seen;
    Schedule schedule = no_overdraft();
    schedule.shuffled(Stage::update);
    schedule.each("stir", Stage::update, stir);
    schedule.agent("giver", Stage::update, [&](const Purse&, Entity self, Context& ctx) {
        if (self.index % 4096 == 0) {
            std::this_thread::sleep_for(5ms);  // Lets another thread take the next chunk.
            const std::lock_guard lock{mutex};
            threads_seen.insert(std::this_thread::get_id());
        }
        return Link{{ctx.rng().uniform(0, static_cast<std::uint32_t>(ctx.entity_count() - 1)), 0}};
    });
    schedule.translate("give", [](UpdateSet& set, Entity giver, const Link& gift) {
        pay(giver, gift.to, 1)(set);
    });
    const auto run = [&](int entities, unsigned threads) {
        threads_seen.clear();
        Simulation sim{schedule, {.seed = 3, .threads = threads}};
        for (int i = 0; i != entities; ++i) {
            sim.spawn(Purse{1}, Point{});
        }
        std::string story;
        for (int tick = 0; tick != 3; ++tick) {
            for (const takt::Explanation& rejection : sim.tick().rejections) {
                story += to_string(rejection.actor);
            }
        }
        return std::pair{sim.hash(), story};
    };
    const auto alone = run(17'000, 1);
    CHECK(threads_seen.size() == 1);
    CHECK(!alone.second.empty());
    CHECK((run(17'000, 2) == alone));
    CHECK((run(17'000, 8) == alone));
    CHECK(threads_seen.size() > 1);
    run(5000, 8);
    CHECK(threads_seen.size() == 1);
}

TEST_CASE("a derived view can draw, anew for each tick and each seed") {
    struct Weather {
        explicit Weather(const takt::Reader& world) : luck{world.common_rng("weather").next()} {}
        std::uint64_t luck;
    };
    Simulation sim{Schedule{}, {.seed = 1}};
    const std::uint64_t first = sim.world().derived<Weather>().luck;
    CHECK(sim.world().common_rng("weather").next() == first);
    CHECK(sim.world().common_rng("tide").next() != first);
    CHECK(sim.fork(2).world().derived<Weather>().luck != first);
    CHECK(sim.fork(2).hash() == Simulation{Schedule{}, {.seed = 2}}.hash());
    sim.tick();
    CHECK(sim.world().derived<Weather>().luck != first);
}

}  // namespace
}  // namespace test
