#include "support/toys.hpp"

namespace test {
namespace {

struct Headcount {
    explicit Headcount(const takt::Reader& world) : points{world.count<Point>()} {}
    std::size_t points;
};

/// The text of the failure of a system that reads Purse and writes Link, or "fine".
std::string failure_of(const std::function<void(Context&, Entity)>& deed) {
    Schedule schedule;
    schedule.system("view", Stage::input,
                    [](Context& ctx) { static_cast<void>(ctx.derived<Headcount>()); });
    schedule.system("rent", Stage::update, [&](Context& ctx) { deed(ctx, ctx.find("ann")); })
        .reads<Purse>()
        .writes<Link>();
    Simulation sim{schedule, quiet()};
    sim.spawn("ann", Purse{}, Point{}, Link{});
    const takt::TickReport& report = sim.tick();
    return report.failures.empty() ? "fine" : report.failures[0].detail;
}

TEST_CASE("a system that has declared its access can touch nothing else") {
    const auto read = [](auto get) {
        return failure_of([&](Context& ctx, Entity ann) { static_cast<void>(get(ctx, ann)); });
    };
    const auto write = [](auto fill) {
        return failure_of([&](Context& ctx, Entity ann) { fill(ctx.propose(), ann); });
    };
    CHECK(read([](Context& ctx, Entity ann) { return ctx.get<Point>(ann); }) ==
          "system \"rent\" read Point, which it does not declare: add .reads<Point>()");
    CHECK_CONTAINS(read([](Context& ctx, Entity) { return ctx.try_resource<Ping>(); }),
                   "read Ping");
    CHECK_CONTAINS(read([](Context& ctx, Entity) { return ctx.table<Stock>(); }), "read Stock");
    CHECK_CONTAINS(read([](Context& ctx, Entity) { return ctx.derived<Headcount>(); }),
                   "read Point");
    CHECK_CONTAINS(read([](Context& ctx, Entity) { ctx.each([](const Point&) {}); }), "read Point");
    CHECK(write([](UpdateSet set, Entity ann) { set.add(ann, &Purse::coins, 1); }) ==
          "system \"rent\" wrote Purse, which it does not declare: add .writes<Purse>()");
    CHECK_CONTAINS(write([](UpdateSet set, Entity) { set.spawn(Point{}); }), "wrote Point");
    CHECK_CONTAINS(write([](UpdateSet set, Entity) { set.apply(Ping{}); }), "applied Ping");
    CHECK_CONTAINS(write([](UpdateSet set, Entity ann) { set.destroy(ann); }),
                   "writes<takt::Entity>");
    CHECK_CONTAINS(write([](UpdateSet set, Entity ann) { set.require_unchanged<Point>(ann); }),
                   "read Point");
    CHECK(failure_of([](Context& ctx, Entity ann) {
              auto set = ctx.propose();
              set.require_unchanged<Purse>(ann);
              set.require(ctx.alive(ann) && ctx.tick() == 1 && ctx.has<Purse>(ann), "sane");
              set.spawn(ctx.get<Link>(ann));
              set.emit(Ping{});
          }) == "fine");
}

TEST_CASE("an empty declaration counts, parameters are part of it, and a condition is held to it") {
    Schedule schedule;
    schedule
        .each("own", Stage::update,
              [](Entity self, Purse&, Context& ctx) {
                  ctx.propose().add(self, &Purse::coins, ctx.get<Purse>(self).coins);
              })
        .reads<>();
    schedule.system("peek", Stage::update, [] {}).reads<>().when([](Context& ctx) {
        return ctx.count<Purse>() != 0;
    });
    Simulation sim{schedule, quiet()};
    sim.spawn(Purse{});
    CHECK(turns_of(sim.tick()) == "own peek:threw");
}

TEST_CASE("rules of every other kind are held to their declarations") {
    const auto add_coin = [](UpdateSet& set, Entity actor) { set.add(actor, &Purse::coins, 1); };
    const std::vector<std::function<takt::RuleBuilder(Schedule&)>> rules{
        [&](Schedule& s) {
            return s.translate(
                "x", [&](UpdateSet& set, Entity actor, const Link&) { add_coin(set, actor); });
        },
        [&](Schedule& s) {
            return s.action(
                "x", [&](takt::Staged& set, Entity actor, const Link&) { add_coin(set, actor); });
        },
        [&](Schedule& s) {
            return s.resolve("x", [&](takt::Proposal& set) { add_coin(set, set.actor()); });
        },
        [](Schedule& s) {
            return s.constraint(
                "x", [](takt::Check& check) { return check.snapshot().count<Purse>() != 0; });
        },
        [](Schedule& s) {
            return s.handle(
                "x", [](const Ping&, Context& ctx) { static_cast<void>(ctx.count<Purse>()); });
        },
    };
    for (const auto& add : rules) {
        for (const bool honest : {false, true}) {
            Schedule schedule;
            schedule.translate("ping", [](UpdateSet& set, const Link&) { set.emit(Ping{}); });
            honest ? add(schedule).writes<Purse>() : add(schedule).writes<Point>();
            Simulation sim{schedule, quiet()};
            sim.submit(sim.spawn(Purse{}), Link{});
            CHECK(sim.tick().failures.size() == (honest ? 0 : 1));
        }
    }
}

std::string conflicts_in(const Schedule& schedule) {
    constexpr std::array kinds{" ww", " wr", " rw", " ?"};
    std::string text;
    for (const takt::Conflict& each : schedule.conflicts()) {
        text += each.stage.name() + ' ' + each.first + ' ' + each.second + ' ' + each.key +
                kinds.at(static_cast<std::size_t>(each.kind)) + '\n';
    }
    return text;
}

TEST_CASE("conflicts come by stage, plan order and key, and every system still runs") {
    Schedule schedule;
    schedule.each("z", Stage::late, [](Purse&, Point&) {}).after("y");
    schedule.each("y", Stage::late, [](const Purse&, Point*) {});
    schedule.system("x", Stage::late, [] {}).when([](const Purse*) { return true; });
    schedule.each("w", Stage::input, [](Link&) {});
    schedule.each("v", Stage::input, [](const Purse&) {}).without<Link>();
    CHECK(conflicts_in(schedule) ==
          "input w v Link wr\n"
          "late y z Point ww\n"
          "late y z Purse rw\n"
          "late z x Purse wr\n");
    Simulation sim{schedule};
    sim.spawn(Purse{});
    sim.spawn(Purse{}, Point{}, Link{});
    CHECK(turns_of(sim.tick()) == "w v y z x");
}

TEST_CASE("read with read, different stages and disjoint keys are no conflict") {
    Schedule schedule;
    schedule.each("a", Stage::update, [](const Purse&, Point&) {});
    schedule.each("b", Stage::update, [](const Purse&, Link&) {});
    schedule.system("c", Stage::update, [](Context&) {}).reads<Purse>().writes<Stock>();
    schedule.each("d", Stage::late, [](Purse&, Point&) {});
    schedule.system("passive").owns<Ping>();
    CHECK(conflicts_in(schedule).empty());
}

TEST_CASE("a system that declares nothing conflicts with everything in its stage") {
    Schedule schedule;
    schedule.system("a", Stage::update, [] {});
    schedule.system("wild", Stage::update, [](Context&) {});
    schedule.each("b", Stage::update, [](const Purse&) {});
    schedule.each("c", Stage::late, [](Purse&) {});
    CHECK(conflicts_in(schedule) == "update a wild * ?\nupdate wild b * ?\n");
}

TEST_CASE("a system's access includes that of the providers, translators and acceptors it uses") {
    Schedule schedule;
    schedule.agent("agent", Stage::update, [](const Link& link, takt::Given<int>) { return link; });
    schedule.each("other", Stage::update, [](Point&, const Purse&) {});
    schedule.provide("sight", [](Context&) { return 1; }).reads<Point>();
    schedule.translate("order", [](UpdateSet&, const Link&) {}).writes<Ping>();
    auto acceptor = schedule.accept("pay", [](takt::Staged&, const Ping&) {});
    CHECK(conflicts_in(schedule) == "update agent other * ?\n");
    acceptor.writes<Purse>();
    CHECK(conflicts_in(schedule) == "update agent other Point rw\nupdate agent other Purse wr\n");
}

}  // namespace
}  // namespace test
