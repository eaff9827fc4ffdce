#include "support/town.hpp"

#include <thread>

namespace test {
namespace {

using takt::Archive;
using takt::RecordOptions;

constexpr RecordOptions full_detail{.detail = RecordOptions::Detail::full};

TEST_CASE("a replay verifies on any threads, and seeks to every tick through its keyframes") {
    const RecordOptions recording{
        GENERATE(RecordOptions::Detail::inputs, RecordOptions::Detail::full), 6};
    const Archive replay = Archive::from_bytes(record_town(20, recording));
    const takt::Comparison result = verify(replay, town_rules(), threaded(GENERATE(1U, 8U)));
    CHECK(result.ok());
    CHECK(result.ticks == 20);
    CHECK(result.rule_differences.empty());

    Simulation straight = town();
    Simulation sought{town_rules()};
    for (std::uint64_t tick = 0; tick != 20; ++tick) {
        sought.load(replay, tick);
        CHECK(sought.hash() == straight.hash());
        run_town(straight, 1);
    }
    CHECK(result.hash == straight.hash());
    CHECK(replay.world().hash() == straight.hash());
    CHECK(replay.world(12).tick() == 12);
    CHECK_ERROR(replay.world(13), "the last before it is at tick 12");
    CHECK_ERROR(sought.load(replay, 21), "holds ticks 0 to 20");
}

TEST_CASE("a replay holds the edits after its last tick, and no tick that was undone") {
    Schedule rules = town_rules();
    bool fails = false;
    rules.system("flaky", Stage::late, [&] { fails ? throw std::runtime_error{"flake"} : void(); });
    takt::Options options = quiet();
    options.on_failure = takt::OnFailure::stop;
    std::ostringstream out;
    std::uint64_t last_hash = 0;
    {
        Simulation sim = town(rules, options);
        run_town(sim, 1);
        sim.record(out, full_detail);
        meddle(sim);
        fails = true;
        CHECK_THROWS(sim.tick());
        fails = false;
        sim.tick();
        sim.fork().tick();
        sim.spawn("latecomer");
        last_hash = sim.hash();
        CHECK_ERROR(sim.restore(takt::World{}), "while it is recording");
    }
    const Archive replay = Archive::from_bytes(out.str());
    CHECK((replay.first_tick() == 1 && replay.last_tick() == 2));
    CHECK(verify(replay, rules).hash == last_hash);
    CHECK(replay.world().find("latecomer"));
}

TEST_CASE("a recording that cannot be written says so, and the simulation goes on") {
    std::ostringstream out;
    Simulation sim = town();
    sim.record(out);
    out.setstate(std::ios::badbit);
    sim.submit(Gift{});
    CHECK_ERROR(sim.tick(), "recording has stopped");
    CHECK(sim.world().tick() == 1);
    CHECK(sim.tick().receipts.empty());
}

TEST_CASE("without full detail, verify names the tick, the types and the rules that differ") {
    Schedule changed = town_rules();
    changed.each("tax", Stage::late, [](Diary& diary) { ++diary.tally[1]; }).every(4);
    const takt::Comparison result = verify(Archive::from_bytes(record_town(9)), changed);
    REQUIRE(result.divergence);
    CHECK(result.ticks == 3);
    CHECK(result.divergence->tick == 4);
    CHECK(result.divergence->types == std::vector<std::string>{"Diary"});
    CHECK(result.rule_differences ==
          std::vector<std::string>{"the order was changed", "system \"tax\" was added"});
    CHECK(result.builds[0] == result.builds[1]);
    CHECK_ERROR(Simulation{changed}.load(Archive::from_bytes(record_town(9)), 5),
                "tick 4 comes out differently");
}

/// One wrong write, in one of six rules that each write both fields of every Point.
struct Fault {
    std::size_t rule = SIZE_MAX;
    std::uint64_t tick = 0;
    std::uint32_t entity = 0;
    bool in_y = false;

    /// A rule's rightful write may be of nothing, and a wrong one may take it away.
    [[nodiscard]] Point step(std::size_t by, Entity self, Context& ctx) const {
        const bool rests = (self.index + by + ctx.tick()) % 3 == 0;
        Point step = rests ? Point{} : Point{1, 0};
        if (by == rule && ctx.tick() == tick && self.index == entity) {
            (in_y ? step.y : step.x) -= 1;
        }
        return step;
    }
};

constexpr std::array rule_names{"rewrite", "chained", "proposer", "acceptor", "handler", "later"};
const std::array rule_stages{"fixed", "fixed", "update", "update", "update", "late"};

Schedule with_fault(const Fault& fault) {
    const auto add = [fault](std::size_t by, UpdateSet& set, Entity self, Context& ctx) {
        const Point step = fault.step(by, self, ctx);
        set.add(self, &Point::x, step.x);
        set.add(self, &Point::y, step.y);
    };
    Schedule rules;
    for (const std::size_t by : {0U, 1U, 5U}) {
        rules.each(rule_names[by], Stage{rule_stages[by]},
                   [=](Point& point, Entity self, Context& ctx) {
                       const Point step = fault.step(by, self, ctx);
                       point = {point.x + step.x, point.y + step.y};
                   });
    }
    rules.each("proposer", Stage::update, [=](const Point&, Entity self, Context& ctx) {
        UpdateSet set = ctx.propose();
        add(2, set, self, ctx);
        set.apply(Link{self});
        set.emit(Ping{});
    });
    rules.accept("acceptor",
                 [=](takt::Staged& staged, const Link& link) { add(3, staged, link.to, staged); });
    rules.handle("handler", [=](const Ping&, Entity self, Context& ctx) {
        UpdateSet set = ctx.propose();
        add(4, set, self, ctx);
    });
    return rules;
}

Archive record_points(const Fault& fault, RecordOptions recording) {
    std::ostringstream out;
    Simulation sim{with_fault(fault)};
    for (int i = 0; i != 7; ++i) {
        sim.spawn(Point{});
    }
    sim.record(out, recording);
    for (int tick = 0; tick != 8; ++tick) {
        sim.tick();
    }
    sim.stop_recording();
    return Archive::from_bytes(out.str());
}

TEST_CASE("verify and diff name the rule, tick, entity and field of a random wrong write") {
    const Archive sound = record_points({}, full_detail);
    takt::Rng rng{11};
    for (int trial = 0; trial != 120; ++trial) {
        const Fault fault{rng.uniform(0U, 5U), rng.uniform(1U, 8U), rng.uniform(0U, 6U),
                          rng.chance(0.5)};
        CAPTURE(fault.rule, fault.tick, fault.entity, fault.in_y);
        const takt::Comparison result =
            trial % 3 == 0   ? verify(sound, with_fault(fault))
            : trial % 3 == 1 ? verify(record_points(fault, full_detail), with_fault({}))
                             : diff(sound, record_points(fault, full_detail));
        REQUIRE((result.divergence && result.divergence->author &&
                 result.divergence->fields.size() == 1));
        const takt::Author& author = *result.divergence->author;
        const takt::Difference& field = result.divergence->fields[0];
        CHECK(result.divergence->tick == fault.tick);
        CHECK(author.rule == rule_names.at(fault.rule));
        CHECK(author.system == (fault.rule == 3 ? "proposer" : author.rule));
        CHECK(author.stage == rule_stages.at(fault.rule));
        CHECK((author.file.ends_with("replay_test.cpp") && author.line != 0));
        CHECK((field.type == "Point" && field.entity == Entity{fault.entity, 0}));
        CHECK(field.field == (fault.in_y ? "y" : "x"));
        CHECK(std::stoi(*field.second) - std::stoi(*field.first) == (trial % 3 == 1 ? 1 : -1));
    }
}

TEST_CASE("a wrong event is blamed on the rule that sent it, not on its reader") {
    const auto rules = [](int number) {
        Schedule schedule = town_rules();
        schedule.system("crier", Stage::update, [=](Context& ctx) {
            ctx.propose().emit(Ping{ctx.tick() == 3 ? number : 0});
        });
        return schedule;
    };
    const std::string text =
        to_string(verify(Archive::from_bytes(record_town(4, full_detail, rules(1))), rules(2)));
    CHECK_CONTAINS(text, "system: crier (");
    CHECK_CONTAINS(text, "event Ping.number: 1 against 2");
}

TEST_CASE("replays that start at different ticks are compared from the first that they share") {
    const auto record_from = [](int start, std::int64_t coins) {
        Schedule rules;
        rules.each("level", Stage::update,
                   [=](Purse& purse, Context& ctx) { purse.coins = ctx.tick() == 2 ? coins : 0; });
        std::ostringstream out;
        Simulation sim{rules};
        sim.spawn(Purse{});
        for (int tick = 0; tick != 4; ++tick) {
            tick == start ? sim.record(out) : void();
            sim.tick();
        }
        sim.stop_recording();
        return Archive::from_bytes(out.str());
    };
    CHECK(diff(record_from(0, 5), record_from(2, 5)).ok());
    CHECK(diff(record_from(0, 5), record_from(2, 6)).divergence.value().tick == 2);
}

TEST_CASE("diff tells a difference of state from one of inputs, and finds the fields") {
    const Fault fault{5, 3, 2, true};
    const takt::Comparison state =
        diff(record_points({}, {.keyframe_every = 5}), record_points(fault, {.keyframe_every = 5}));
    REQUIRE(state.divergence);
    CHECK(to_string(state) ==
          "differs at tick 3\n  inputs: the same, so only the state differs\n  types:  Point\n"
          "  fields as they stood after tick 5:\n  field:  Point.y of #2: 0 against -1\n"
          "  rules:  declared the same\n  build:  the same\n");

    const Archive usual = Archive::from_bytes(record_town(6), "usual");
    std::ostringstream out;
    Simulation sim = town();
    run_town(sim, 2);
    sim.record(out);
    run_town(sim, 1);
    sim.submit(Entity{2, 0}, Gift{{0, 0}, 1});
    run_town(sim, 3);
    sim.stop_recording();
    const Schedule rules = town_rules();
    const takt::Comparison inputs = diff(usual, Archive::from_bytes(out.str()), &rules);
    REQUIRE(inputs.divergence);
    CHECK(inputs.ticks == 1);
    CHECK(inputs.divergence->inputs == R"(action 1 differs: Gift {"to":"#0","coins":3} by #1 )"
                                       R"(against Gift {"to":"#0","coins":1} by #2)");
    CHECK(inputs.divergence->fields_tick == 4);

    CHECK(diff(usual, Archive::from_bytes(record_town(6, full_detail))).ok());
    CHECK(diff(usual, Archive::from_bytes(record_town(8))).divergence->inputs ==
          "usual has ended, and the other goes on");
}

TEST_CASE("diff of two saves lists nested fields, table rows, entities and the queue") {
    Simulation a = town();
    run_town(a, 2);
    Simulation b = a.fork();
    const Schedule rules = town_rules();
    CHECK(diff(Archive::from_bytes(a.save()), Archive::from_bytes(record_town(5)), &rules).ok());
    REQUIRE(b.edit([](UpdateSet& set) {
                 set.set(Entity{0, 0}, &Diary::pages,
                         std::vector<std::string>{"dear diary", "hello", "again"});
                 set.remove(Stock::row("1"));
                 set.spawn("bob");
             }).accepted);
    b.submit(Gift{});
    const std::string text =
        to_string(diff(Archive::from_bytes(a.save()), Archive::from_bytes(b.save())));
    for (const char* part :
         {R"(Diary.pages[1] of #0 "ann": "dear diary" against "hello")",
          R"(Diary.pages[2] of #0 "ann": absent against "again")",
          R"(Stock at "1": 1 against absent)", R"(names of #5 "bob": absent against "bob")",
          "queued action 1 differs: none against Gift"}) {
        CHECK_CONTAINS(text, part);
    }
}

TEST_CASE("a simulation that is destroyed as its thread ends still finishes its replay") {
    Schedule schedule;
    schedule.register_types<Point>();
    std::ostringstream out;
    std::thread{[&] {
        thread_local Simulation sim{schedule};
        for (std::int32_t x = 0; x != 200; ++x) {
            sim.spawn("a name that is too long for a short string, " + std::to_string(x),
                      Point{x, 0});
        }
        sim.record(out);
        sim.tick();
        sim.spawn("one more, so that the last keyframe must hash names again");
    }}.join();
    const takt::Comparison verdict = verify(Archive::from_bytes(out.str()), schedule);
    CHECK((verdict.ok() && verdict.ticks == 1));
}

}  // namespace
}  // namespace test
