#include "support/toys.hpp"

namespace test {
namespace {

using namespace std::chrono_literals;
using takt::Runs;

Schedule with_a_system_in(Schedule schedule, const std::vector<std::string>& stages) {
    for (const std::string& stage : stages) {
        schedule.system(stage, Stage{stage}, [] {});
    }
    return schedule;
}

TEST_CASE("stages of your own follow the one that they name, in the order they were added") {
    Schedule schedule;
    schedule.add_stage_after(Stage::update, Stage{"a"});
    schedule.add_stage_after(Stage::update, Stage{"b"});
    schedule.add_stage_after(Stage{"a"}, Stage{"c"});
    schedule.add_stage_after(Stage::late, Stage{"d"});
    schedule.add_stage_after(Stage::input, Stage{"e"});
    Simulation sim{
        with_a_system_in(schedule, {"a", "b", "c", "d", "e", "late", "update", "fixed", "input"})};
    CHECK(turns_of(sim.tick()) == "input e fixed update a c b late d");
}

TEST_CASE("the stages of the fixed loop take turns within each step, and see the step") {
    Schedule schedule;
    schedule.set_step(10ms);
    schedule.add_stage_after(Stage::fixed, Stage{"once"});
    schedule.add_stage_after(Stage::fixed, Stage{"collide"}, Runs::each_step);
    schedule.add_stage_after(Stage::input, Stage{"steer"}, Runs::each_step);
    schedule.add_stage_after(Stage::input, Stage{"early"});
    std::vector<std::int64_t> seen;
    for (const char* stage : {"once", "collide", "steer", "early", "fixed"}) {
        schedule.system(stage, Stage{stage},
                        [&](Context& ctx) { seen.push_back(ctx.elapsed() / 1ms); });
    }
    Simulation sim{schedule};
    CHECK(turns_of(sim.tick(25ms)) == "early steer fixed collide steer fixed collide once");
    CHECK(seen == std::vector<std::int64_t>{25, 10, 10, 10, 10, 10, 10, 25});
    CHECK(turns_of(sim.tick(1ms)) == "early once");
}

TEST_CASE("a mistake about a stage names it") {
    Schedule schedule;
    schedule.add_stage_after(Stage::update, Stage{"judge"});
    CHECK_ERROR(schedule.add_stage_after(Stage::late, Stage{"judge"}), "\"judge\" is in the");
    CHECK_ERROR(schedule.add_stage_after(Stage::late, Stage{"fixed"}), "\"fixed\" is in the");
    CHECK_ERROR(schedule.add_stage_after(Stage::late, Stage{""}), "needs a name");
    CHECK_ERROR(schedule.add_stage_after(Stage{"jugde"}, Stage{"x"}),
                R"(unknown stage "jugde": the nearest is "judge")");
    CHECK_ERROR(schedule.add_stage_after(Stage{"judge"}, Stage{"x"}, Runs::each_step),
                "stage \"x\" cannot be in the fixed loop");
    CHECK(schedule.outline().stages.size() == 5);
    CHECK_CONTAINS(refusal_of(with_a_system_in(schedule, {"x"})), "unknown stage \"x\"");
    CHECK_ERROR(schedule.set_step(0ms), "above zero");
    CHECK_ERROR(schedule.set_step(-1ms), "above zero");
    CHECK_ERROR(Simulation{schedule}.tick(-1ns), "time cannot go backwards");
}

TEST_CASE("no nanosecond is lost over 3,600 uneven ticks") {
    Schedule schedule;
    schedule.set_step(16'666'667ns);
    Simulation sim{schedule};
    takt::Rng rng{7};
    takt::Duration total{};
    std::int64_t steps = 0;
    for (int tick = 0; tick != 3600; ++tick) {
        const takt::Duration elapsed{rng.uniform(0, 50'000'000)};
        total += elapsed;
        steps += static_cast<std::int64_t>(sim.tick(elapsed).fixed_steps);
    }
    CHECK(steps * 16'666'667ns + sim.accumulator() == total);
    CHECK(sim.accumulator() < 16'666'667ns);
}

TEST_CASE("the leftover fraction is for the host and later stages, and hidden from fixed steps") {
    Schedule schedule;
    schedule.set_step(10ms);
    std::vector<double> seen;
    for (const Stage& stage : {Stage::fixed, Stage::late}) {
        schedule.system(stage.name(), stage,
                        [&](Context& ctx) { seen.push_back(ctx.step_fraction()); });
    }
    Simulation sim{schedule};
    sim.tick(17'500us);
    CHECK(sim.step_fraction() == 0.75);
    CHECK(seen == std::vector{0.0, 0.75});
}

TEST_CASE("fixed steps compute the same however the time is cut into ticks") {
    const auto after = [](const std::vector<int>& ticks) {
        Schedule schedule;
        schedule.set_step(10ms);
        schedule.add_stage_after(Stage::fixed, Stage{"react"}, Runs::each_step);
        schedule
            .each("wander", Stage::fixed,
                  [](Point& point, Context& ctx) { point.x += ctx.rng().uniform(1, 1000); })
            .every(3);
        schedule
            .each("follow", Stage{"react"},
                  [](const Point& point, Purse& purse) { purse.coins = purse.coins * 3 + point.x; })
            .changed<Point>();
        Simulation sim{schedule};
        const Entity walker = sim.spawn(Point{}, Purse{});
        for (const int elapsed : ticks) {
            sim.tick(elapsed * 1ms);
        }
        return sim.world().get<Purse>(walker).coins;
    };
    const std::int64_t even = after(std::vector(12, 10));
    CHECK(even != 0);
    CHECK(after({80, 40}) == even);
    CHECK(after({3, 0, 48, 9, 1, 59}) == even);
    CHECK(after({80, 39}) != even);
}

TEST_CASE("timings cover each stage and system, and change nothing") {
    Schedule schedule;
    schedule.each("move", Stage::late, [](Point& point) { ++point.x; });
    takt::Options options;
    options.timed = true;
    Simulation timed{schedule, options};
    Simulation plain{schedule};
    timed.spawn(Point{});
    plain.spawn(Point{});
    CHECK(plain.tick().timings.empty());
    timed.tick();
    plain.tick();
    const std::vector<takt::Timing> timings = timed.tick().timings;
    CHECK(timed.hash() == plain.hash());
    REQUIRE(timings.size() >= 2);
    const takt::Timing& stage = timings[0];
    const takt::Timing& system = timings[1];
    CHECK(
        (stage.stage == "late" && stage.name.empty() && system.name == "move" && system.is_system));
    CHECK(system.start >= stage.start);
    CHECK(system.start + system.length <= stage.start + stage.length);
}

TEST_CASE("a copy of a report outlives its simulation") {
    const takt::TickReport report = Simulation{with_a_system_in({}, {"late"})}.tick();
    CHECK(turns_of(report) == "late");
    CHECK(report.turns[0].stage == "late");
}

}  // namespace
}  // namespace test
