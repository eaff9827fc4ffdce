// The order of sets, and what resolvers do to it.

#include "support/toys.hpp"

#include <algorithm>
#include <map>

namespace test {
namespace {

using takt::Proposal;

struct Bid {
    std::int64_t coins;
};
TAKT_DESCRIBE(Bid, coins)

std::vector<int> numbers_of(const takt::Report& report) {
    std::vector<int> numbers;
    for (const Ping& ping : report.events_of<Ping>()) {
        numbers.push_back(ping.number);
    }
    return numbers;
}

Schedule echoing() {
    Schedule schedule;
    schedule.translate("say", [](UpdateSet& set, const Ping& ping) { set.emit(ping); });
    return schedule;
}

auto announcing(int number) {
    return [number](Context& ctx) { ctx.propose().emit(Ping{number}); };
}

TEST_CASE(
    "sets go by priority, then systems, agents and submitted, then plan, entity and sequence") {
    Schedule schedule = echoing();
    schedule.agent("agent", Stage::input, [](const Point& p) {
        return std::array{Ping{p.x + 10}, Ping{p.x + 11}};
    });
    schedule.system("last", Stage::input, announcing(99)).priority(-1);
    schedule.system("second", Stage::input, announcing(5)).after("each");
    schedule.each("each", Stage::input, [](const Point& p, Context& ctx) { announcing(p.x)(ctx); });
    schedule.system("first", Stage::input, announcing(0)).priority(INT32_MAX);
    Simulation sim{schedule};
    const Entity low = sim.spawn(Point{1, 0});
    const Entity high = sim.spawn(Point{3, 0});
    sim.submit(high, Ping{21});
    sim.submit(low, Ping{22});
    CHECK(numbers_of(sim.tick()) == std::vector{0, 1, 3, 5, 11, 12, 13, 14, 21, 22, 99});
}

TEST_CASE(
    "under shuffled, contests are won uniformly over seeds, and an actor's own order is kept") {
    Schedule schedule = echoing();
    schedule.shuffled(Stage::input);
    schedule.agent("rival", Stage::input, [](const Point& p) {
        return std::array{Ping{p.x}, Ping{p.x + 1}};
    });
    schedule.system("umpire", Stage::input, announcing(-1)).priority(1);
    constexpr int seeds = 3000;
    std::map<std::vector<int>, int> orders;
    int repeats = 0;
    for (std::uint64_t seed = 0; seed != seeds; ++seed) {
        Simulation sim{schedule, {.seed = seed}};
        for (const int x : {10, 20, 30}) {
            sim.spawn(Point{x, 0});
        }
        const std::vector<int> order = numbers_of(sim.tick());
        ++orders[order];
        repeats += numbers_of(sim.tick()) == order ? 1 : 0;
    }
    // Six orders of 500 each, with a standard deviation of 20.
    REQUIRE(orders.size() == 6);
    for (const auto& [order, count] : orders) {
        CHECK(order[0] == -1);
        CHECK((order[2] == order[1] + 1 && order[4] == order[3] + 1 && order[6] == order[5] + 1));
        CHECK(std::abs(count - seeds / 6) < 80);
    }
    CHECK(std::abs(repeats - seeds / 6) < 80);
}

TEST_CASE("resolvers chain in plan order, and can rewrite, extend, drop and re-prioritise") {
    Schedule schedule;
    schedule
        .resolve("tax",
                 [](Proposal& set) {
                     for (const takt::Update update : set.updates()) {
                         if (update.verb() == takt::Verb::add && update.targets(&Purse::coins)) {
                             const auto coins = update.value().as<std::int64_t>();
                             set.replace(update, coins - coins / 10);
                             set.add(takt::resource, &Purse::coins, coins / 10);
                         }
                     }
                 })
        .after("customs");
    schedule.resolve("customs", [](Proposal& set) {
        for (const takt::Update update : set.updates()) {
            if (update.targets<Ping>()) {
                update.value().as<Ping>().number == 0 ? set.drop("contraband")
                                                      : set.set_priority(1);
                set.erase(update);
            }
        }
    });
    schedule.invariant("no overdraft", [](const Purse& purse) { return purse.coins >= 0; });
    Bench bench{schedule};
    bench.sim.set_resource(Purse{0});
    const Entity ann = bench.sim.spawn(Purse{100});
    const Entity bob = bench.sim.spawn(Purse{0});
    const auto flagged = [&](int number) -> Fill {
        return [=](UpdateSet& set) {
            set.emit(Ping{number});
            pay(ann, bob, 70)(set);
        };
    };
    CHECK(bench.run({flagged(0), pay(ann, bob, 50), flagged(1)}) ==
          Codes{Code::dropped, Code::invariant, Code::none});
    CHECK(bench.report.receipts[0].rule == "customs");
    CHECK(bench.report.events.empty());
    CHECK(bench.coins(bob) == 63);
    CHECK(bench.world().resource<Purse>().coins == 7);
}

TEST_CASE("updates are data that a resolver can inspect") {
    std::vector<std::string> seen;
    Schedule schedule;
    schedule.resolve("inspect", [&](const Proposal& set) {
        for (const takt::Update update : set.updates()) {
            const auto address = update.address();
            seen.push_back(
                set.origin() + '/' + update.author() + ' ' +
                (update.type() ? update.type().name() : "") + '.' +
                (address ? std::string{address->field()} + to_string(address->key()) : "") + ' ' +
                to_string(update.entity()) + ' ' + to_string(update.value()));
        }
    });
    Bench bench{schedule};
    const Entity ann = bench.sim.spawn(Point{});
    bench.run({[&](UpdateSet& set) {
        set.require(ann, &Point::y, takt::Is::below, 4, "high");
        set.insert(Stock::row("tin"), 2);
        set.spawn("bob");
        set.destroy(ann);
    }});
    CHECK(seen == std::vector<std::string>{
                      "submitted/script Point.y #0 4", "submitted/script Stock.tin none 2",
                      "submitted/script . a provisional entity bob", "submitted/script . #0 "});
}

TEST_CASE("a batch resolver sees all valid sets that hold its operation, and no others") {
    Schedule schedule = echoing();
    schedule.translate("check", [](UpdateSet& set, const Bid& bid) {
        set.require(bid.coins < 1000, "implausible");
    });
    schedule.action("bid", [](takt::Staged& staged, Entity bidder, const Bid& bid) {
        staged.subtract(bidder, &Purse::coins, bid.coins);
    });
    schedule.resolve_all<Bid>("second price", [](std::span<Proposal> bids) {
        std::ranges::sort(bids, std::greater{},
                          [](const Proposal& set) { return set.operation<Bid>()->coins; });
        bids[0].replace(*bids[0].updates().begin(), *bids[1].operation<Bid>());
        for (Proposal& loser : bids.subspan(1)) {
            loser.drop("outbid");
        }
    });
    Bench bench{schedule};
    for (const int coins : {30, 5000, 80, 50}) {
        bench.sim.submit(bench.sim.spawn(Purse{100}), Bid{coins});
    }
    bench.sim.submit(Ping{});
    CHECK(bench.run({}) ==
          Codes{Code::dropped, Code::requirement, Code::none, Code::dropped, Code::none});
    CHECK(bench.coins({2, 0}) == 50);
    CHECK(bench.run({}).empty());
}

}  // namespace
}  // namespace test
