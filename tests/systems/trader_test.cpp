#include "systems/economy.hpp"

#include <takt/traders.hpp>

#include <set>

namespace test {
namespace {

namespace traders = takt::traders;

struct Floor : Economy {
    Floor() : Economy{true, [](Schedule& schedule) { traders::add(schedule); }} {}

    template <class Strategy>
    void hire(Entity account, const Strategy& strategy, market::Quantity size = 1) {
        REQUIRE(sim.edit([&](UpdateSet& set) {
                       set.insert(account, traders::Trader{wheat, size});
                       set.insert(account, strategy);
                   })
                    .accepted);
    }

    /// A tick in which Cat and Dan trade at `price`, and Dan quotes one either side of it.
    void move_price_to(int price) {
        sim.submit(dan, market::CancelOwn{wheat});
        sim.submit(dan, market::LimitOrder{wheat, Side::sell, price});
        sim.submit(cat, market::LimitOrder{wheat, Side::buy, price});
        sim.submit(dan, market::LimitOrder{wheat, Side::buy, price - 1});
        sim.submit(dan, market::LimitOrder{wheat, Side::sell, price + 1});
        tick();
    }

    [[nodiscard]] std::optional<Amount> best(Side side) const {
        return market::best(sim.world(), wheat, side);
    }
};

TEST_CASE("a zero-intelligence trader quotes every price that its limit allows, and no other") {
    takt::Rng rng{takt::Seed{2}};
    const auto quotes = [&](Side side, std::int64_t limit, bool constrained) {
        std::set<std::int64_t> seen;
        for (int i = 0; i != 200; ++i) {
            seen.insert(
                traders::ZeroIntelligence{side, limit, constrained, 1, 4}.quote(rng).value_or(0));
        }
        return seen;
    };
    CHECK(quotes(Side::buy, 2, true) == std::set<std::int64_t>{1, 2});
    CHECK(quotes(Side::sell, 2, true) == std::set<std::int64_t>{2, 3, 4});
    CHECK(quotes(Side::buy, 2, false) == std::set<std::int64_t>{1, 2, 3, 4});
    CHECK(quotes(Side::sell, 5, true) == std::set<std::int64_t>{0});
}

TEST_CASE_METHOD(Floor, "constrained traders trade only between their limits") {
    hire(ann, traders::ZeroIntelligence{Side::buy, 12, true, 1, 20});
    hire(bob, traders::ZeroIntelligence{Side::sell, 8, true, 1, 20});
    for (int i = 0; i != 100; ++i) {
        tick();
        for (const market::Traded& trade : report.events_of<market::Traded>()) {
            CHECK((trade.price >= 8 && trade.price <= 12));
        }
    }
    CHECK(grain(ann) > 100);
}

TEST_CASE_METHOD(
    Floor,
    "a market maker quotes both sides, as far as it can cover, and leans against its stock") {
    hire(ann, traders::MarketMaker{100, 2, Amount::parse("0.5"), 100}, 20);
    tick();
    CHECK((best(Side::buy) == 99 && best(Side::sell) == 101));
    CHECK(market::book(sim.world(), wheat, Side::buy).at(0).quantity == 10);
    run(bob, market::MarketOrder{wheat, Side::buy, 4});
    CHECK((best(Side::buy) == 102 && best(Side::sell) == 104));
    CHECK(market::book(sim.world(), wheat, Side::sell).size() == 1);
}

TEST_CASE_METHOD(Floor,
                 "momentum buys a rise and sells a fall, and mean reversion does the opposite") {
    hire(ann, traders::Momentum{0.05, 0.5});
    hire(bob, traders::MeanReversion{0.05, 0.5});
    move_price_to(100);
    move_price_to(104);
    CHECK(fills() == Reasons{"cat dan 1@104"});
    move_price_to(110);
    CHECK(fills() == Reasons{"cat dan 1@110", "ann dan 1@111", "dan bob 1@109"});
    move_price_to(90);
    CHECK(fills() == Reasons{"cat dan 1@90", "dan ann 1@89", "bob dan 1@91"});
}

TEST_CASE_METHOD(Floor, "a value investor trades only when the price is off by its margin") {
    hire(ann, traders::ValueInvestor{100, 5});
    move_price_to(95);
    CHECK(fills().size() == 1);
    move_price_to(94);
    CHECK(fills().back() == "ann dan 1@95");
    move_price_to(106);
    CHECK(fills().back() == "dan ann 1@105");
    CHECK_ERROR(sim.spawn(traders::Trader{wheat, 1, 1.5}), "its activity from 0 to 1");
}

TEST_CASE_METHOD(Floor,
                 "a trader leaves its other holds alone, and one with no market stops no other") {
    sim.apply(ledger::Hold{ann, 500});
    hire(ann, traders::MarketMaker{}, 10);
    sim.spawn(ledger::Account{}, traders::Trader{}, traders::MarketMaker{});
    for (int turn = 0; turn != 2; ++turn) {
        tick();
        CHECK(market::orders_of(sim.world(), ann, wheat, Side::buy).at(0).quantity == 5);
        CHECK((report.rejections.size() == 1 && report.rejections[0].reason == "no such market"));
    }
}

}  // namespace
}  // namespace test
