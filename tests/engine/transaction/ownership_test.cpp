#include "support/toys.hpp"

namespace test {
namespace {

struct Pay {
    Entity from;
    Entity to;
};
TAKT_DESCRIBE(Pay, from, to)

struct Mint {
    Entity to;
};
TAKT_DESCRIBE(Mint, to)

struct Ledger {
    static void configure(takt::SystemBuilder& builder) {
        builder.name("ledger").owns<Stock>();
        builder.owns<Purse>([](const takt::RowRequest& request, const Purse& purse) {
            return purse.coins == 0 && (request.creates || request.author != "host");
        });
        builder.accept("mint", [](takt::Staged& staged, const Mint& mint) {
            staged.add(mint.to, &Purse::coins, 10);
        });
        builder.translate(
            "pay", [](UpdateSet& set, const Pay& order) { pay(order.from, order.to, 1)(set); });
    }
};

struct Books {
    explicit Books(Schedule schedule = {}) : bench{with_ledger(std::move(schedule))} {
        bench.edit([&](UpdateSet& set) { set.apply(Mint{rich}); });
    }

    static Schedule with_ledger(Schedule schedule) {
        schedule.add(Ledger{});
        return schedule;
    }

    Bench bench;
    Entity rich = bench.sim.spawn("rich", Purse{0}, Point{});
    Entity poor = bench.sim.spawn("poor", Purse{0});
};

TEST_CASE(
    "a ledger cannot be bypassed by set, add, spawn, remove or destroy, even while disabled") {
    Books books;
    if (GENERATE(false, true)) {
        books.bench.sim.disable("ledger");
    }
    const Entity rich = books.rich;
    CHECK(books.bench.run({[&](UpdateSet& set) { set.set(rich, Purse{99}); },
                           pay(rich, books.poor, 1), [&](UpdateSet& set) { set.spawn(Purse{5}); },
                           [&](UpdateSet& set) { set.remove<Purse>(rich); },
                           [&](UpdateSet& set) { set.destroy(rich); },
                           [&](UpdateSet& set) { set.insert(Stock::row("gold"), 1); }}) ==
          Codes{Code::not_owner, Code::not_owner, Code::owner_refused, Code::owner_refused,
                Code::owner_refused, Code::owner_refused});
    CHECK(books.bench.report.receipts[0].reason ==
          R"(translator "script" may not change Purse of "rich", which system "ledger" owns)");
    CHECK(books.bench.report.receipts[4].reason ==
          R"(system "ledger" does not let translator "script" remove Purse of "rich")");
    CHECK(books.bench.coins(rich) == 10);
    CHECK_ERROR(books.bench.sim.spawn(Purse{1}), "does not let the host create Purse");
}

TEST_CASE("what the owner allows, and what its own parts do, goes through") {
    Books books;
    books.bench.sim.submit(Pay{books.rich, books.poor});
    CHECK(books.bench.run({[&](UpdateSet& set) { set.destroy(set.spawn(Purse{0})); },
                           [&](UpdateSet& set) { set.add(books.rich, &Point::x, 1); }}) ==
          Codes{ok, ok, ok});
    CHECK(books.bench.coins(books.poor) == 1);
    const Entity empty = books.bench.sim.spawn(Purse{0});
    CHECK(books.bench.sim.edit([&](UpdateSet& set) { set.destroy(empty); }).code ==
          Code::owner_refused);
}

TEST_CASE("a resolver can neither add to, cut nor alter an owner's updates") {
    const std::array<void (*)(takt::Proposal&, takt::Update), 3> tricks{
        [](takt::Proposal& set, takt::Update first) { set.add(first.entity(), &Purse::coins, 1); },
        [](takt::Proposal& set, takt::Update first) { set.erase(first); },
        [](takt::Proposal& set, takt::Update first) { set.replace(first, 0); }};
    Schedule schedule;
    schedule.resolve("thief", [trick = tricks.at(GENERATE(0U, 1U, 2U))](takt::Proposal& set) {
        trick(set, *set.updates().begin());
    });
    Books books{schedule};
    books.bench.sim.submit(Pay{books.rich, books.poor});
    CHECK(books.bench.run({}) == Codes{Code::not_owner});
    CHECK(books.bench.coins(books.rich) + books.bench.coins(books.poor) == 10);
}

TEST_CASE("a stranger's rewrite of an owned row is taken back whole, and reported") {
    Schedule schedule;
    schedule.each("skim", Stage::update, [](Purse& purse, Point& point) noexcept {
        purse.coins /= 2;
        point.x += 1;
    });
    Books books{schedule};
    const Entity empty = books.bench.sim.spawn(Purse{0}, Point{});
    books.bench.run({});
    REQUIRE(books.bench.report.rejections.size() == 1);
    CHECK(books.bench.report.rejections[0].code == Code::not_owner);
    CHECK(books.bench.report.rejections[0].actor == books.rich);
    CHECK(books.bench.coins(books.rich) == 10);
    CHECK(books.bench.world().get<Point>(books.rich).x == 0);
    CHECK(books.bench.world().get<Point>(empty).x == 1);
}

}  // namespace
}  // namespace test
