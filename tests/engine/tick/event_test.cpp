#include "support/toys.hpp"

namespace test {
namespace {

using namespace std::chrono_literals;

struct Seen {
    std::vector<std::int32_t> numbers;
};
TAKT_DESCRIBE(Seen, numbers)

Fill emitting(int number) {
    return [=](UpdateSet& set) { set.emit(Ping{number}); };
}

void remember(Seen& seen, takt::Events<Ping> pings) {
    for (const Ping& ping : pings) {
        seen.numbers.push_back(ping.number);
    }
}

/// Each Ping above zero leads to `copies` more, one lower.
Schedule countdown(int copies) {
    Schedule schedule;
    schedule.handle("again", [copies](const Ping& ping, Context& ctx) {
        for (int i = 0; ping.number > 0 && i != copies; ++i) {
            ctx.propose().emit(Ping{ping.number - 1});
        }
    });
    return schedule;
}

TEST_CASE(
    "a handler sees the snapshot, and its sets are resolved and validated in the same stage") {
    Schedule schedule = no_overdraft();
    schedule.each("interest", Stage::input, [](Purse& purse) { purse.coins += 1; });
    schedule.handle("fine", [](const Link& offender, Context& ctx) {
        ctx.propose().subtract(offender.to, &Purse::coins, ctx.get<Purse>(offender.to).coins / 2);
    });
    schedule.resolve("mark", [](takt::Proposal& set) {
        if (set.origin() == "fine") {
            set.emit(Ping{});
        }
    });
    Bench bench{schedule};
    const Entity ann = bench.sim.spawn(Purse{100});
    const auto offend = [&](UpdateSet& set) {
        set.subtract(ann, &Purse::coins, 10);
        set.emit(Link{ann});
    };
    bench.run({offend, offend});
    CHECK(bench.coins(ann) == 101 - 20 - 50);
    CHECK(bench.report.rejections.at(0).origin == "fine");
    CHECK(bench.report.events_of<Ping>().size() == 1);
}

TEST_CASE("a cascade may take 64 rounds; past that the rest is rejected and the handler named") {
    Bench bench{countdown(1)};
    bench.run({emitting(64)});
    CHECK(bench.report.failures.empty());
    bench.run({emitting(1000)});
    CHECK(bench.report.accepted_sets == 65);
    CHECK(bench.report.rejections.at(0).code == Code::cascade_limit);
    CHECK(bench.report.failures.at(0).reason ==
          "handler \"again\" was still proposing after 64 rounds");
}

TEST_CASE("a cascade that doubles stops at the budget") {
    Schedule schedule = countdown(2);
    schedule.set_cascade_budget(100);
    Bench bench{schedule};
    for (int tick = 0; tick != 2; ++tick) {
        bench.run({emitting(1000)});
        CHECK(bench.report.accepted_sets == 101);
        CHECK_CONTAINS(bench.report.failures.at(0).reason, "budget of 100 sets");
    }
}

TEST_CASE("each reader sees each event once, also a fixed system with no step or with three") {
    Schedule schedule;
    schedule.set_step(10ms);
    const Stage stage = GENERATE(Stage::input, Stage::fixed, Stage::update, Stage::late);
    schedule.system("count", Stage::update,
                    [](Context& ctx) { ctx.propose().emit(Ping{static_cast<int>(ctx.tick())}); });
    schedule.each("reader", stage, remember);
    Simulation sim{schedule};
    const Entity reader = sim.spawn(Seen{});
    for (const auto elapsed : {4ms, 4ms, 25ms, 0ms, 30ms}) {
        CHECK(sim.tick(elapsed).events.size() == 1);
    }
    CHECK(sim.world().step() == 6);
    CHECK(sim.accumulator() == 3ms);
    CHECK(sim.world().get<Seen>(reader).numbers ==
          (stage == Stage::late ? std::vector{1, 2, 3, 4, 5} : std::vector{1, 2, 3, 4}));
}

TEST_CASE("unseen events outlast a failure, a pause and a fork") {
    Schedule schedule;
    schedule.each("reader", Stage::update, [](Seen& seen, takt::Events<Ping> pings, Context& ctx) {
        remember(seen, pings);
        if (ctx.tick() == 1) {
            throw std::runtime_error{"not yet"};
        }
    });
    Bench bench{schedule};
    const Entity reader = bench.sim.spawn(Seen{});
    std::vector<Fill> many;
    std::vector<std::int32_t> expected;
    for (int i = 0; i != 1100; ++i) {
        many.push_back(emitting(i));
        expected.push_back(i);
    }
    bench.run(many);
    bench.sim.disable("reader");
    bench.run({emitting(-1)});
    CHECK(bench.report.skips.at(0).code == Code::disabled);
    bench.edit(emitting(-2));
    expected.insert(expected.end(), {-1, -2});

    Simulation later = bench.sim.fork();
    later.enable("reader");
    later.tick();
    later.tick();
    CHECK(later.world().get<Seen>(reader).numbers == expected);
}

TEST_CASE("the events of a host edit reach handlers, and the edit's report") {
    Simulation sim{countdown(1)};
    const takt::EditReport edit = sim.edit(emitting(2));
    CHECK(edit.events_of<Ping>() == std::vector<Ping>{{2}, {1}, {0}});
    CHECK(sim.tick().events.empty());
}

TEST_CASE("a handler is not called again once it has gone past the budget") {
    Schedule schedule = countdown(500);
    schedule.set_cascade_budget(500);
    Bench bench{schedule};
    bench.run({emitting(9)});
    CHECK(bench.report.accepted_sets == 501);
    CHECK(bench.report.rejections.size() == 500);
}

}  // namespace
}  // namespace test
