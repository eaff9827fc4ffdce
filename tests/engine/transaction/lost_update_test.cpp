// Sets that are each fine alone, and must not be fine together.

#include "support/toys.hpp"

namespace test {
namespace {

struct Offer {
    Entity seller;
    std::int64_t price;
};
TAKT_DESCRIBE(Offer, seller, price)

TEST_CASE("one account cannot pay 80 and 70 out of 100") {
    Bench bench{no_overdraft()};
    const Entity ann = bench.sim.spawn(Purse{100});
    const Entity bob = bench.sim.spawn(Purse{0});
    const Entity cat = bench.sim.spawn(Purse{0});
    CHECK(bench.run({pay(ann, bob, 80), pay(ann, cat, 70)}) == Codes{ok, Code::invariant});
    CHECK(std::array{bench.coins(ann), bench.coins(bob), bench.coins(cat)} ==
          std::array<std::int64_t, 3>{20, 80, 0});

    const takt::Receipt& receipt = bench.report.receipts[1];
    CHECK(receipt.reason == "no overdraft");
    CHECK(receipt.rule == "no overdraft");
    CHECK(receipt.origin == "submitted");
    CHECK(receipt.stage == "input");
    CHECK_CONTAINS(receipt.where.file, "toys.cpp");
}

TEST_CASE("two buyers of two offers both pay the one seller, and an offer sells once") {
    Bench bench{no_overdraft()};
    const Entity seller = bench.sim.spawn(Purse{0});
    const Entity ann = bench.sim.spawn(Purse{50});
    const Entity bob = bench.sim.spawn(Purse{50});
    const Entity cheap = bench.sim.spawn(Offer{seller, 10});
    const Entity dear = bench.sim.spawn(Offer{seller, 30});
    const auto buy = [snapshot = bench.world()](Entity buyer, Entity offer) -> Fill {
        return [=](UpdateSet& set) {
            pay(buyer, snapshot.get<Offer>(offer).seller, snapshot.get<Offer>(offer).price)(set);
            set.destroy(offer);
        };
    };
    CHECK(bench.run({buy(ann, cheap), buy(bob, dear), buy(bob, cheap)}) ==
          Codes{ok, ok, Code::gone});
    CHECK(std::array{bench.coins(seller), bench.coins(ann), bench.coins(bob)} ==
          std::array<std::int64_t, 3>{40, 40, 20});
}

TEST_CASE("two withdrawals of 60 from 100 leave 40, however they are written") {
    Bench bench{no_overdraft()};
    const Entity ann = bench.sim.spawn(Purse{100});
    const std::array<std::pair<Fill, Code>, 4> ways{{
        {[&](UpdateSet& set) { set.subtract(ann, &Purse::coins, 60); }, Code::invariant},
        {[&](UpdateSet& set) { set.set(ann, Purse{100 - 60}); }, Code::write_conflict},
        {[&](UpdateSet& set) {
             set.require(ann, &Purse::coins, takt::Is::at_least, 60, "not enough");
             set.subtract(ann, &Purse::coins, 60);
         },
         Code::requirement},
        {[&](UpdateSet& set) {
             set.require_unchanged<Purse>(ann);
             set.subtract(ann, &Purse::coins, 60);
         },
         Code::changed},
    }};
    const auto& [withdraw, code] = ways.at(GENERATE(0U, 1U, 2U, 3U));
    CHECK(bench.run({withdraw, withdraw}) == Codes{ok, code});
    CHECK(bench.coins(ann) == 40);
}

TEST_CASE("+50 and -30 on 100 from two systems give 120") {
    Schedule schedule;
    const Entity ann{0, 0};
    schedule.system("wage", Stage::update,
                    [=](Context& ctx) { ctx.propose().add(ann, &Purse::coins, 50); });
    schedule.system("rent", Stage::update,
                    [=](Context& ctx) { ctx.propose().subtract(ann, &Purse::coins, 30); });
    Simulation sim{schedule};
    sim.spawn(Purse{100});
    CHECK(sim.tick().accepted_sets == 2);
    CHECK(sim.world().get<Purse>(ann).coins == 120);
}

TEST_CASE("a write conflict names both origins") {
    Schedule schedule;
    const Entity ann{0, 0};
    const auto writer = [&](const char* name, auto write) {
        schedule.system(name, Stage::update, [=](Context& ctx) { write(ctx.propose()); });
    };
    schedule.each("wind", Stage::update, [](Point& point) { point.y += 1; });
    schedule.each("calm", Stage::update, [](Point&) {});
    writer("east", [=](UpdateSet set) { set.set(ann, &Point::x, 1); });
    writer("still", [=](UpdateSet set) { set.add(ann, &Point::x, 0); });
    writer("west", [=](UpdateSet set) { set.set(ann, &Point::x, -1); });
    writer("north", [=](UpdateSet set) { set.set(ann, &Point::y, 9); });
    Simulation sim{schedule};
    sim.spawn("ann", Point{0, 0});
    const takt::TickReport& report = sim.tick();
    REQUIRE(report.rejections.size() == 2);
    CHECK(report.rejections[0].reason ==
          R"(write conflict on Point.x of "ann": system "west" would overwrite system "east")");
    CHECK(report.rejections[1].reason ==
          R"(write conflict on Point.y of "ann": system "north" would overwrite system "wind")");
    CHECK(sim.world().get<Point>(ann) == Point{1, 1});
}

TEST_CASE(
    "a row that is back at its snapshot value, or written by the same set, does not conflict") {
    Bench bench;
    const Entity ann = bench.sim.spawn(Purse{5});
    const Entity bob = bench.sim.spawn(Purse{5});
    const auto twice = [&](UpdateSet& set) {
        set.set(ann, Purse{1});
        set.set(ann, Purse{2});
    };
    CHECK(bench.run({pay(ann, bob, 3), pay(bob, ann, 3), twice}) == Codes{ok, ok, ok});
    CHECK(bench.coins(ann) == 2);
}

TEST_CASE("a merge function settles a conflict, within the invariants") {
    Schedule schedule = no_overdraft();
    schedule.merge<Point>(takt::last_wins);
    schedule.merge<Purse>([](const Purse& snapshot, const Purse& staged, const Purse& proposed) {
        return Purse{staged.coins + proposed.coins - snapshot.coins};
    });
    schedule.merge<Stock>([](std::int64_t, std::int64_t staged, std::int64_t proposed) {
        return std::max(staged, proposed);
    });
    Bench bench{schedule};
    const Entity ann = bench.sim.spawn(Purse{100}, Point{0, 0});
    bench.edit([](UpdateSet& set) { set.insert(Stock::row("bid"), 0); });
    const auto write = [&](int number) -> Fill {
        return [=](UpdateSet& set) {
            set.set(ann, Purse{100 - number});
            set.set(ann, &Point::x, number);
            set.set(Stock::row("bid"), number);
        };
    };
    CHECK(bench.run({write(60), write(30), write(70)}) == Codes{ok, ok, Code::invariant});
    CHECK(bench.coins(ann) == 10);
    CHECK(bench.world().get<Point>(ann).x == 30);
    CHECK(bench.world().table<Stock>().front().value == 60);
}

}  // namespace
}  // namespace test
