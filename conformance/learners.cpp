// Traders who learn from their fills find the competitive price, and the ledger's audit holds.
#include <takt/market.hpp>
#include <takt/takt.hpp>

#include <algorithm>
#include <iostream>

namespace ledger = takt::ledger;
namespace market = takt::market;

// Wants to trade one sack a day, and never at a price worse than `limit`.
struct Learner {
    bool buys = false;
    std::int32_t limit = 0, quote = 0;
};
TAKT_DESCRIBE(Learner, buys, limit, quote)

int main() {
    takt::Schedule schedule;
    ledger::add(schedule, {"wheat"});
    market::add(schedule);
    schedule.allow<market::LimitOrder>();
    schedule.agent("quote", takt::Stage::update, [](const Learner& me, takt::Context& ctx) {
        return market::LimitOrder{.market = ctx.find("pit"),
                                  .side = me.buys ? market::Side::buy : market::Side::sell,
                                  .price = me.quote,
                                  .quantity = 1};
    });
    schedule.shuffled(takt::Stage::update);
    // Not filled: concede a little. Filled, but someone did better: ask for a little more.
    schedule.each("learn", takt::Stage::late,
                  [](takt::Entity self, Learner& me, takt::Events<market::Traded> trades) {
                      bool filled = false;
                      bool outdone = false;
                      for (const market::Traded& trade : trades) {
                          filled = filled || trade.buyer == self || trade.seller == self;
                          outdone = outdone ||
                                    (me.buys ? trade.price < me.quote : trade.price > me.quote);
                      }
                      const std::int32_t concession = filled ? (outdone ? -1 : 0) : 1;
                      me.quote = me.buys ? std::min(me.quote + concession, me.limit)
                                         : std::max(me.quote - concession, me.limit);
                  });
    schedule.system("close", takt::Stage::late, [](takt::Context& ctx) {
        ctx.propose().apply(market::CancelBook{ctx.find("pit")});
    });

    takt::Simulation sim{schedule};
    sim.spawn("pit", market::Market{"wheat"});
    // Values are 132, 122 ... 82 and costs 68, 78 ... 118: four sacks clear, at 98 to 102.
    for (std::int32_t i = 0; i != 6; ++i) {
        const auto buyer = sim.spawn(ledger::Account{}, Learner{true, 132 - 10 * i, 60 - 5 * i});
        const auto seller = sim.spawn(ledger::Account{}, Learner{false, 68 + 10 * i, 80 + 12 * i});
        sim.apply(ledger::Issue{buyer, 50'000});
        sim.apply(ledger::Issue{seller, 300, "wheat"});
    }

    bool balanced = true;
    std::size_t rejected = 0;
    for (int period = 0; period != 6; ++period) {
        std::vector<ledger::Amount> prices;
        for (int day = 0; day != 25; ++day) {
            const takt::TickReport& report = sim.tick();
            rejected += report.rejections.size();
            for (const market::Traded& trade : report.events_of<market::Traded>()) {
                prices.push_back(trade.price);
            }
            for (const ledger::Audit& asset : ledger::audit(sim.world())) {
                balanced = balanced && asset.ok();
            }
        }
        std::cout << "days " << period * 25 + 1 << " to " << period * 25 + 25 << ": "
                  << prices.size() << " trades";
        if (!prices.empty()) {
            const auto [low, high] = std::ranges::minmax(prices);
            std::cout << " at " << low << " to " << high;
        }
        std::cout << '\n';
    }
    const auto audit = ledger::audit(sim.world());
    std::cout << "rejected orders: " << rejected << '\n'
              << "the audit held every day: " << std::boolalpha << balanced << '\n'
              << "money " << audit.at(0).balances << ", wheat " << audit.at(1).balances << '\n';
}
