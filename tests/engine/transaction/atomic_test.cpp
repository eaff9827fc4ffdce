// A set commits whole or leaves no trace.

#include "support/toys.hpp"

#include <limits>

namespace test {
namespace {

struct Numbers {
    std::uint8_t byte = 250;
    std::int64_t wide = INT64_MAX - 1;
    float single = 3e38F;
    takt::Fixed fixed = INT32_MAX;
    takt::Decimal<2> money = 1;
};
TAKT_DESCRIBE(Numbers, byte, wide, single, fixed, money)

struct Maybe {
    std::optional<std::int8_t> byte;
};
TAKT_DESCRIBE(Maybe, byte)

TEST_CASE("a rejected set uses no entity id, sends no event and leaves the hash alone") {
    Bench bench{no_overdraft()};
    const Entity ann = bench.sim.spawn("ann", Purse{1}, Point{1, 2});
    const Entity bob = bench.sim.spawn("bob", Purse{1}, Link{ann});
    Simulation untouched = bench.sim.fork();
    untouched.tick();
    CHECK(bench.run({[&](UpdateSet& set) {
        set.insert(Stock::row("iron"), 4);
        set.insert(takt::resource, Point{});
        set.set(ann, Point{5, 5});
        set.remove<Point>(ann);
        set.destroy(bob);
        set.emit(Link{set.spawn("bob", Purse{3})});
        set.subtract(ann, &Purse::coins, 2);
    }}) == Codes{Code::invariant});
    CHECK(bench.report.events.empty());
    CHECK(bench.report.receipts[0].spawned.empty());
    CHECK(bench.sim.hash() == untouched.hash());
    CHECK(bench.world().find("bob") == bob);
    CHECK(bench.sim.spawn() == Entity{2, 0});
}

TEST_CASE("invariants judge the end of a set, not the steps within it") {
    Bench bench{no_overdraft()};
    const Entity ann = bench.sim.spawn(Purse{0});
    CHECK(bench.run({pay(ann, ann, 5)}) == Codes{ok});
}

TEST_CASE("overflow, or an amount that does not fit, rejects") {
    Bench bench;
    const Entity e = bench.sim.spawn(Numbers{});
    const auto add = [&](auto field, auto amount) -> Fill {
        return [=](UpdateSet& set) { set.add(e, field, amount); };
    };
    CHECK(bench.run({add(&Numbers::byte, 6), add(&Numbers::byte, 256), add(&Numbers::byte, -1),
                     add(&Numbers::byte, 5)}) ==
          Codes{Code::overflow, Code::does_not_fit, Code::does_not_fit, ok});
    CHECK(bench.report.receipts[0].reason == "Numbers.byte of #0 would overflow");
    CHECK(bench.run({add(&Numbers::wide, 2), add(&Numbers::wide, UINT64_MAX),
                     add(&Numbers::fixed, 1), add(&Numbers::fixed, 1LL << 40)}) ==
          Codes{Code::overflow, Code::does_not_fit, Code::overflow, Code::does_not_fit});
    CHECK(bench.run({add(&Numbers::single, 3e38), add(&Numbers::single, 1e300),
                     add(&Numbers::single, std::numeric_limits<float>::quiet_NaN())}) ==
          Codes{Code::overflow, Code::does_not_fit, Code::does_not_fit});
    const auto most = takt::Decimal<2>::parse("1e36");
    CHECK(bench.run({add(&Numbers::money, takt::Decimal<3>::parse("0.005")),
                     add(&Numbers::money, takt::Decimal<3>::parse("0.05")),
                     add(&Numbers::money, most), add(&Numbers::money, most)}) ==
          Codes{Code::does_not_fit, ok, ok, Code::overflow});
    CHECK(to_string(takt::ValueView::of(bench.world().get<Numbers>(e))) ==
          R"({"byte":255,"wide":9223372036854775806,"single":3e+38,"fixed":2147483647,)"
          R"("money":1000000000000000000000000000000000001.05})");
}

TEST_CASE("sums on several components are undone together") {
    Schedule schedule = no_overdraft();
    schedule.invariant(
        "in reach", [](const Point& point, const Purse& purse) { return point.x <= purse.coins; });
    Bench bench{schedule};
    const Entity e = bench.sim.spawn(Purse{10}, Point{0, 0}, Numbers{});
    const auto walk = [&](UpdateSet& set) {
        set.add(e, &Numbers::money, takt::Decimal<2>::parse("1e30"));
        set.add(e, &Point::x, 2);
        set.subtract(e, &Purse::coins, 2);
    };
    CHECK(bench.run({walk, walk, walk}) == Codes{ok, ok, Code::invariant});
    CHECK(bench.report.receipts[2].reason == "in reach");
    CHECK(bench.coins(e) == 6);
    CHECK(bench.world().get<Numbers>(e).money == takt::Decimal<2>::parse("2e30") + 1);
}

TEST_CASE("nothing is at least or at most NaN") {
    Bench bench;
    const Entity e = bench.sim.spawn(Numbers{.single = std::numeric_limits<float>::quiet_NaN()});
    const auto require = [&](takt::Is comparison) -> Fill {
        return [=](UpdateSet& set) { set.require(e, &Numbers::single, comparison, 1, "no"); };
    };
    CHECK(bench.run({require(takt::Is::at_least), require(takt::Is::at_most),
                     require(takt::Is::not_equal)}) ==
          Codes{Code::requirement, Code::requirement, ok});
}

TEST_CASE("a provisional handle is valid only in the set that spawned it") {
    Bench bench;
    Entity leaked;
    CHECK(bench.run({[&](UpdateSet& set) { leaked = set.spawn(Purse{1}); },
                     [&](UpdateSet& set) { set.spawn(Link{leaked}); },
                     [&](UpdateSet& set) { set.add(leaked, &Purse::coins, 1); },
                     [&](UpdateSet& set) { set.emit(Link{leaked}); }}) ==
          Codes{ok, Code::foreign_handle, Code::foreign_handle, Code::foreign_handle});
    CHECK_ERROR(bench.coins(leaked), "only once its update set is accepted");
}

TEST_CASE("require_unchanged notices a row that appears") {
    Bench bench;
    const auto claim = [](UpdateSet& set) { set.insert(Stock::row("cell"), 1); };
    const auto still_free = [](UpdateSet& set) { set.require_unchanged(Stock::row("cell")); };
    CHECK(bench.run({still_free, claim, still_free, claim}) ==
          Codes{ok, ok, Code::changed, Code::present});
    CHECK(bench.report.receipts[3].reason == R"(Stock["cell"] already exists)");
}

TEST_CASE("a host edit commits at once, is checked by invariants, and is undone by a throw") {
    Schedule schedule = no_overdraft();
    schedule.resolve("veto", [](takt::Proposal& set) { set.drop("no"); });
    schedule.constraint("never", [](takt::Check&) { return false; });
    Simulation sim{schedule};
    const Entity ann = sim.spawn(Purse{3});
    CHECK_ERROR(sim.spawn(Purse{-1}), "the edit was rejected: no overdraft");
    CHECK(sim.edit([&](UpdateSet& set) { set.subtract(ann, &Purse::coins, 4); }).code ==
          Code::invariant);
    CHECK_THROWS_AS(sim.edit([&](UpdateSet& set) {
        set.destroy(ann);
        throw std::logic_error{"changed my mind"};
    }),
                    std::logic_error);
    CHECK(sim.edit([&](UpdateSet& set) {
                 set.set(ann, Purse{sim.world().get<Purse>(ann).coins * 2});
             })
              .accepted);
    CHECK(sim.world().get<Purse>(ann).coins == 6);
    CHECK(sim.world().tick() == 0);
}

TEST_CASE("a provisional handle means nothing in a later edit, or in a rewrite") {
    Schedule schedule;
    schedule.each("breed", Stage::update,
                  [](Link& link, Context& ctx) { link.to = ctx.propose().spawn(); });
    Bench bench{schedule};
    Entity leaked;
    bench.edit([&](UpdateSet& set) { leaked = set.spawn(Link{}); });
    CHECK(bench.sim.edit([&](UpdateSet& set) { set.spawn(Link{leaked}); }).code ==
          Code::foreign_handle);
    CHECK(bench.sim.tick().rejections.at(0).code == Code::foreign_handle);
    CHECK_FALSE(bench.world().get<Link>({0, 0}).to);
}

TEST_CASE("a value for an optional field must fit too") {
    Bench bench;
    const Entity e = bench.sim.spawn(Maybe{});
    CHECK(bench.run({[&](UpdateSet& set) { set.set(e, &Maybe::byte, 300); },
                     [&](UpdateSet& set) { set.set(e, &Maybe::byte, 30); }}) ==
          Codes{Code::does_not_fit, ok});
    CHECK(bench.world().get<Maybe>(e).byte == 30);
}

TEST_CASE("a long set of sums is judged by how it ends") {
    Bench bench{no_overdraft()};
    const Entity ann = bench.sim.spawn(Purse{0});
    const Entity bob = bench.sim.spawn(Purse{0});
    const auto borrow_and_repay = [&](std::int64_t repaid) -> Fill {
        return [=](UpdateSet& set) {
            set.subtract(ann, &Purse::coins, 5);
            for (int i = 0; i != 100; ++i) {
                set.add(bob, &Purse::coins, 1);
            }
            set.add(ann, &Purse::coins, repaid);
        };
    };
    CHECK(bench.run({borrow_and_repay(4), borrow_and_repay(5)}) == Codes{Code::invariant, ok});
    CHECK((bench.coins(ann) == 0 && bench.coins(bob) == 100));
}

}  // namespace
}  // namespace test
