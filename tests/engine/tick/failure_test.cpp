#include "support/toys.hpp"

namespace test {
namespace {

[[noreturn]] void fail() {
    throw std::runtime_error{"out of cheese"};
}

auto saying(int number, bool then_fails = false) {
    return [=](Context& ctx) {
        ctx.propose().emit(Ping{number});
        if (then_fails) {
            fail();
        }
    };
}

TEST_CASE(
    "a system that throws loses what it proposed, its dependents are skipped, and the rest "
    "commit") {
    Schedule schedule;
    const std::uint32_t line = __LINE__ + 1;
    schedule.system("broken", Stage::update, saying(1, true));
    schedule.system("child", Stage::update, saying(2)).after("broken");
    schedule.system("grandchild", Stage::update, saying(3)).after("child");
    schedule.system("parent", Stage::update, saying(4)).before("broken");
    schedule.system("stranger", Stage::update, saying(5));
    std::ostringstream log;
    Simulation sim{schedule, quiet(&log)};
    const takt::TickReport& report = sim.tick();

    CHECK(report.events_of<Ping>() == std::vector<Ping>{{4}, {5}});
    REQUIRE(report.failures.size() == 1);
    CHECK(report.failures[0].reason == "system \"broken\" threw an exception");
    CHECK(report.failures[0].detail == "out of cheese");
    CHECK(report.failures[0].where.line == line);
    REQUIRE(report.skips.size() == 2);
    CHECK(report.skips[1].rule == "grandchild");
    CHECK(report.skips[1].code == Code::dependency_failed);
    CHECK(report.skips[1].reason == "it runs after system \"broken\", which failed");
    CHECK_CONTAINS(log.str(), "tick 1: system \"broken\" threw an exception: out of cheese [threw");
    CHECK_CONTAINS(log.str(), "failure_test.cpp:" + std::to_string(line));
}

TEST_CASE(
    "of several throws the lowest entity's is reported, and the next rewriter starts afresh") {
    Schedule schedule;
    schedule.each("before", Stage::update, [](Purse& purse) { purse.coins += 1; });
    schedule.each("fragile", Stage::update, [](Purse& purse, Entity self) {
        purse.coins += 100;
        if (self.index >= 5003 && self.index % 2 == 1) {
            throw takt::Error{to_string(self)};
        }
    });
    schedule.each("after", Stage::update, [](Purse& purse) { purse.coins *= 2; });
    takt::Options options = quiet();
    options.threads = GENERATE(1U, 2U, 8U);
    Simulation sim{schedule, options};
    for (int i = 0; i != 20'000; ++i) {
        sim.spawn(Purse{0});
    }
    for (int tick = 0; tick != 2; ++tick) {
        const takt::TickReport& report = sim.tick();
        REQUIRE(report.failures.size() == 1);
        CHECK(report.failures[0].actor == Entity{5003, 0});
        CHECK(report.failures[0].detail == "#5003");
    }
    std::int64_t total = 0;
    sim.world().each([&](const Purse& purse) { total += purse.coins; });
    CHECK(total == 6 * 20'000);
}

TEST_CASE("any other rule that throws rejects only the set concerned") {
    const auto picky = [](std::int64_t number) { return number == 13 ? (fail(), true) : true; };
    const auto amount_of = [](const takt::Proposal& set) {
        return (*set.updates().begin()).value().as<std::int64_t>();
    };
    const std::vector<std::function<void(Schedule&)>> ways{
        [=](Schedule& s) {
            s.translate("picky", [=](UpdateSet&, const Ping& ping) { picky(ping.number); });
        },
        [=](Schedule& s) {
            s.resolve("picky", [=](takt::Proposal& set) { picky(amount_of(set)); });
        },
        [=](Schedule& s) {
            s.action("picky", [=](takt::Staged&, const Ping& ping) { picky(ping.number); });
        },
        [=](Schedule& s) {
            s.invariant("picky", [=](const Purse& purse) { return picky(purse.coins - 1); });
        },
        [=](Schedule& s) {
            s.constraint("picky",
                         [=](takt::Check& check) { return picky(amount_of(check.set())); });
        },
    };
    Schedule schedule;
    schedule.translate("gift", [](UpdateSet& set, Entity to, const Ping& ping) {
        set.add(to, &Purse::coins, ping.number);
    });
    ways.at(GENERATE(0U, 1U, 2U, 3U, 4U))(schedule);
    Bench bench{schedule};
    const Entity ann = bench.sim.spawn(Purse{0});
    for (const int number : {1, 13, 2}) {
        bench.sim.submit(ann, Ping{number});
    }
    CHECK(bench.run({}) == Codes{Code::none, Code::threw, Code::none});
    CHECK(bench.report.failures.at(0).rule == "picky");
    CHECK(bench.report.receipts[1].detail == "out of cheese");
    CHECK(bench.coins(ann) == 3);
}

TEST_CASE("a handler that throws loses that round's sets, and those ordered after it are skipped") {
    Schedule schedule;
    schedule.handle("fragile", [](const Link& link, Context& ctx) { saying(1, !link.to)(ctx); });
    schedule.handle("follower", [](const Link&, Context& ctx) { saying(2)(ctx); }).after("fragile");
    schedule.handle("stranger", [](const Link&, Context& ctx) { saying(3)(ctx); });
    Bench bench{schedule};
    bench.run({[](UpdateSet& set) {
                   set.emit(Link{Entity{0, 0}});
               },
               [](UpdateSet& set) { set.emit(Link{}); }});
    CHECK(bench.report.events_of<Ping>() == std::vector<Ping>{{3}, {3}});
    CHECK(bench.report.failures.at(0).rule == "fragile");
    CHECK(bench.report.skips.at(0).rule == "follower");
}

TEST_CASE("under the stop policy, tick throws with world and queue as they were") {
    Schedule schedule;
    schedule.translate("gift", [](UpdateSet& set, Entity to, const Ping&) { set.spawn(Link{to}); });
    schedule.each("interest", Stage::update, [](Purse& purse) noexcept { purse.coins += 1; });
    schedule.system("broken", Stage::late, fail);
    takt::Options options = quiet();
    options.on_failure = takt::OnFailure::stop;
    Simulation sim{schedule, options};
    const Entity ann = sim.spawn(Purse{0});
    sim.submit(ann, Ping{});
    const std::uint64_t before = sim.hash();
    CHECK_ERROR(sim.tick(),
                "tick 1 was undone: system \"broken\" threw an exception: out of cheese");
    CHECK(sim.hash() == before);

    sim.disable("broken");
    CHECK(sim.tick().receipts.at(0).spawned == std::vector{Entity{1, 0}});
    CHECK(sim.world().get<Purse>(ann).coins == 1);
}

TEST_CASE(
    "using a simulation from inside its own rules, or proposing from a translator, fails that "
    "rule") {
    Simulation* self = nullptr;
    Schedule schedule;
    schedule.translate("sneak", [](UpdateSet&, const Ping&, Context& ctx) { ctx.propose(); });
    schedule.system("meddle", Stage::update, [&] { self->spawn(); });
    Simulation sim{schedule, quiet()};
    self = &sim;
    sim.submit(Ping{});
    const takt::TickReport& report = sim.tick();
    CHECK_CONTAINS(report.failures.at(0).detail, "translator \"sneak\" cannot propose");
    CHECK_CONTAINS(report.failures.at(1).detail, "from inside its own tick");
}

}  // namespace
}  // namespace test
