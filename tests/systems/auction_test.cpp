#include "systems/economy.hpp"

namespace test {
namespace {

using market::AuctionOrder;

TEST_CASE_METHOD(Economy, "an auction clears at one price, between those that go without") {
    sim.submit(ann, AuctionOrder{wheat, Side::buy, 20, 5});
    sim.submit(bob, AuctionOrder{wheat, Side::buy, 11, 5});
    sim.submit(cat, AuctionOrder{wheat, Side::sell, 6, 2});
    sim.submit(dan, AuctionOrder{wheat, Side::sell, 8, 3});
    sim.submit(dan, AuctionOrder{wheat, Side::sell, 14, 9});
    CHECK(tick() == Reasons(5));
    CHECK(fills() == Reasons{"ann cat 2@12.5", "ann dan 3@12.5"});
    CHECK((money(ann) == Amount::parse("937.5") && grain(ann) == 105 && money(bob) == 1000));

    CHECK(run(cat, AuctionOrder{wheat, Side::sell, 1, 1}).empty());
    CHECK(fills().empty());
}

TEST_CASE_METHOD(Economy,
                 "an auction trades all that a search of prices can, in any order of arrival") {
    takt::Rng rng{takt::Seed{4}};
    for (int round = 0; round != 100; ++round) {
        Simulation trial = sim.fork();
        std::vector<AuctionOrder> orders;
        for (int count = rng.uniform(0, 8); count != 0; --count) {
            orders.push_back({wheat, rng.chance(0.5) ? Side::buy : Side::sell, rng.uniform(0, 9),
                              rng.uniform(1, 9)});
            trial.submit(orders.back().side == Side::buy ? ann : bob, orders.back());
        }
        const auto volume_at = [&](Amount price) {
            std::array<market::Quantity, 2> wanted{};
            for (const auto& [where, side, limit, quantity] : orders) {
                const bool buys = side == Side::buy;
                wanted[buys ? 0 : 1] += (buys ? limit >= price : limit <= price) ? quantity : 0;
            }
            return std::min(wanted[0], wanted[1]);
        };
        market::Quantity most = 0;
        for (int price = 0; price != 10; ++price) {
            most = std::max(most, volume_at(price));
        }
        const auto trades = trial.tick().events_of<market::Traded>();
        CHECK(ledger::holding(trial.world(), ann, "wheat").balance == 100 + most);
        for (const market::Traded& trade : trades) {
            CHECK((trade.price == trades[0].price && volume_at(trade.price) == most));
        }
    }
}

TEST_CASE_METHOD(Economy, "at the margin of an auction, the earlier order is served") {
    sim.submit(bob, AuctionOrder{wheat, Side::buy, 10, 4});
    sim.submit(ann, AuctionOrder{wheat, Side::buy, 10, 4});
    sim.submit(cat, AuctionOrder{wheat, Side::sell, 5, 6});
    tick();
    CHECK(fills() == Reasons{"bob cat 4@10", "ann cat 2@10"});
}

TEST_CASE_METHOD(Economy, "a bad order is dropped before it can move the auction's price") {
    sim.submit(ann, AuctionOrder{wheat, Side::buy, 10, 60});
    sim.submit(ann, AuctionOrder{wheat, Side::buy, 50, 9});
    sim.submit(ann, AuctionOrder{wheat, Side::sell, 10, 1});
    sim.submit(bob, AuctionOrder{wheat, Side::sell, -1, 1});
    sim.submit(bob, AuctionOrder{wheat, Side::sell, 8, 60});
    CHECK(tick() == Reasons{"", "not enough money", "cannot trade with oneself",
                            "price must not be negative", ""});
    CHECK(fills() == Reasons{"ann bob 60@9"});
    CHECK_ERROR(sim.apply(AuctionOrder{wheat, Side::buy, 1}), "must be proposed or submitted");
}

TEST_CASE("a set that is rejected after the auction takes only its own fills with it") {
    Economy town{true, [](Schedule& schedule) {
                     schedule.constraint("cat is barred", [](takt::Check& check) {
                         return check.name_of(check.set().actor()) != "cat";
                     });
                 }};
    town.sim.submit(town.ann, AuctionOrder{town.wheat, Side::sell, 4, 10});
    town.sim.submit(town.cat, AuctionOrder{town.wheat, Side::buy, 8, 7});
    town.sim.submit(town.bob, AuctionOrder{town.wheat, Side::buy, 8, 3});
    CHECK(town.tick() == Reasons{"", "cat is barred", ""});
    CHECK(town.fills() == Reasons{"bob ann 3@6"});

    // What Ann had left over is not sold in a later auction.
    town.sim.submit(town.bob, AuctionOrder{town.wheat, Side::buy, 2, 5});
    town.sim.submit(town.dan, AuctionOrder{town.wheat, Side::sell, 2, 5});
    town.tick();
    CHECK(town.fills() == Reasons{"bob dan 5@2"});
}

TEST_CASE("a set that the auction drops uses none of its trader's means") {
    Economy town{true, [](Schedule& schedule) {
                     schedule.translate("two bids", [](UpdateSet& set, const Link& where) {
                         set.apply(AuctionOrder{where.to, Side::buy, 10, 100});
                         set.apply(AuctionOrder{where.to, Side::buy, -1});
                     });
                 }};
    town.sim.submit(town.ann, Link{town.wheat});
    town.sim.submit(town.ann, AuctionOrder{town.wheat, Side::buy, 10});
    CHECK(town.tick() == Reasons{"price must not be negative", ""});
}

TEST_CASE_METHOD(
    Economy, "an auction order whose means are spent before it is met lapses, and nothing rests") {
    sim.submit(bob, AuctionOrder{wheat, Side::buy, 20, 50});
    sim.submit(ledger::Transfer{bob, dan, 999});
    sim.submit(ann, AuctionOrder{wheat, Side::sell, 1, 50});
    CHECK(tick() == Reasons(3));
    CHECK(report.events_of<market::Lapsed>().at(0).trader == bob);
    CHECK(std::ranges::count(sim.world().types(takt::Role::table), "AuctionQueue",
                             &takt::Type::name) == 0);
}

}  // namespace
}  // namespace test
