#include "naive_exchange.hpp"
#include "systems/economy.hpp"

#include <rapidcheck.h>

namespace test {
namespace {

using market::LimitOrder;
using market::MarketOrder;
using Book = std::vector<market::RestingOrder>;

TEST_CASE_METHOD(Economy, "orders fill by price and then by time, at the resting price") {
    sim.submit(ann, LimitOrder{wheat, Side::sell, 12, 5, 1});
    sim.submit(bob, LimitOrder{wheat, Side::sell, 11, 5, 1});
    sim.submit(cat, LimitOrder{wheat, Side::sell, 11, 5, 1});
    sim.submit(cat, LimitOrder{wheat, Side::sell, 14, 5, 2});
    tick();
    REQUIRE(run(dan, LimitOrder{wheat, Side::buy, 13, 17}).empty());
    CHECK(fills() == Reasons{"dan bob 5@11", "dan cat 5@11", "dan ann 5@12"});
    const auto done = result<market::Execution>();
    CHECK((done.filled == 15 && done.cost == 170));
    CHECK(market::book(sim.world(), wheat, Side::buy) == Book{{dan, done.resting, 13, 2}});
    CHECK(ledger::holding(sim.world(), dan) == ledger::Account{804, 26});
    CHECK(sim.world().get<market::Ticker>(wheat).last == 12);

    REQUIRE(run(bob, MarketOrder{wheat, Side::buy, 2}).empty());
    CHECK(market::book(sim.world(), wheat, Side::sell) == Book{{cat, 2, 14, 3}});
    CHECK(run(dan, market::CancelOrder{wheat, done.resting}).empty());
    CHECK(money(dan) == 830);
    CHECK_FALSE(market::best(sim.world(), wheat, Side::buy));
}

TEST_CASE_METHOD(Economy,
                 "an order that would meet its own trader's is rejected with all its fills") {
    run(ann, LimitOrder{wheat, Side::sell, 10, 5, 1});
    run(bob, LimitOrder{wheat, Side::sell, 11, 5, 1});
    CHECK(run(bob, LimitOrder{wheat, Side::buy, 11, 6}) == "cannot trade with oneself");
    CHECK((fills().empty() && money(ann) == 1000 &&
           market::best(sim.world(), wheat, Side::sell) == 10));
}

TEST_CASE_METHOD(Economy, "the book says why it refuses") {
    CHECK(run(ann, LimitOrder{wheat, Side::buy, -1}) == "price must not be negative");
    CHECK(run(ann, LimitOrder{wheat, Side::buy, 1, INT64_MAX}) ==
          "price and quantity must be at most 1e15");
    CHECK(run(ann, LimitOrder{bob, Side::buy, 1}) == "no such market");
    CHECK(run({}, LimitOrder{wheat, Side::buy, 1}) == "an order needs an actor");
    CHECK(run(wheat, LimitOrder{wheat, Side::buy, 1}) == "the trader has no account");
    CHECK(run(ann, LimitOrder{wheat, Side::buy, 1, 1, -5}) == "an order id must not be negative");
    CHECK(run(ann, LimitOrder{wheat, Side::sell, 1, 1, 7}).empty());
    CHECK(run(bob, market::CancelOrder{wheat, 7}) == "unknown order");
    CHECK_FALSE(sim.edit([&](UpdateSet& set) { set.destroy(wheat); }).accepted);
    CHECK_ERROR(sim.spawn(market::Market{"iron", "iron"}), "must be two assets");
}

TEST_CASE_METHOD(Economy, "markets keep their orders apart, and can price one good in another") {
    const Entity barter = sim.spawn(market::Market{"iron", "wheat"});
    sim.apply(ledger::Issue{ann, 3, "iron"});
    sim.submit(ann, LimitOrder{barter, Side::sell, 20, 3, 1});
    sim.submit(ann, LimitOrder{wheat, Side::sell, 5, 1, 1});
    sim.submit(ann, LimitOrder{wheat, Side::buy, 4, 1, 2});
    sim.submit(cat, LimitOrder{wheat, Side::buy, 3, 1, 1});
    sim.submit(ann, market::CancelOwn{wheat});
    sim.submit(bob, MarketOrder{barter, Side::buy, 2});
    CHECK(tick() == Reasons(6));
    CHECK((grain(bob) == 60 && grain(ann) == 140 && money(ann) == 1000));
    CHECK(market::book(sim.world(), wheat, Side::buy) == Book{{cat, 1, 3, 1}});
    sim.apply(market::CancelBook{wheat});
    CHECK(money(cat) == 1000);
    CHECK(market::book(sim.world(), barter, Side::sell) == Book{{ann, 1, 20, 1}});
    CHECK(sim.edit([&](UpdateSet& set) { set.destroy(wheat); }).accepted);
}

TEST_CASE("an order that is no longer covered lapses, and does not block the book") {
    for (const bool escrow : {true, false}) {
        Economy town{escrow};
        town.run(town.ann, LimitOrder{town.wheat, Side::sell, 10, 5, 1});
        if (escrow) {
            town.sim.apply(ledger::Release{1});
        }
        town.run(town.bob, LimitOrder{town.wheat, Side::sell, 11, 5, 1});
        town.sim.apply(ledger::Transfer{town.ann, town.dan, 100, "wheat"});
        CHECK(town.run(town.cat, MarketOrder{town.wheat, Side::buy, 1}).empty());
        CHECK(town.fills() == Reasons{"cat bob 1@11"});
        CHECK(town.report.events_of<market::Lapsed>().at(0).trader == town.ann);
    }
}

TEST_CASE("the exchange agrees with a naive matcher") {
    const auto number = [](int low, int high) {
        return *rc::gen::resize(100, rc::gen::inRange(low, high + 1));
    };
    REQUIRE(rc::check([&](bool escrow) {
        naive::Exchange plain{escrow};
        naive::Engine engine{escrow};
        for (int ticks = number(1, 12); ticks != 0; --ticks) {
            std::vector<naive::Order> orders;
            Reasons reasons;
            for (int count = number(0, 8); count != 0; --count) {
                orders.push_back({static_cast<naive::Order::Kind>(std::max(number(-4, 2), 0)),
                                  static_cast<std::size_t>(number(0, 4)), number(0, 1) == 1,
                                  number(-1, 12), number(0, 30), number(1, 5)});
                reasons.push_back(plain.handle(orders.back()));
            }
            RC_ASSERT(engine.handle(orders) == reasons);
            RC_ASSERT(engine.agrees_with(plain));
        }
    }));
}

}  // namespace
}  // namespace test
