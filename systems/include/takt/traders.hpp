#pragma once

#include <takt/market.hpp>

/// Ready-made traders for an order book. Give an account a `Trader` and one strategy. On each of
/// its turns it cancels its orders and places new ones, no larger than it can cover.
///
///     takt::traders::add(schedule);
///     set.insert(ann, takt::traders::Trader{wheat, 10});
///     set.insert(ann, takt::traders::ValueInvestor{.value = 100, .margin = 2});
namespace takt::traders {

using ledger::Amount;

/// Makes an account that has a strategy trade in a market.
struct Trader {
    Entity market;
    market::Quantity size = 1;  ///< Of each order.
    double activity = 1;        ///< The chance that it takes a turn in a tick.
};
TAKT_DESCRIBE(Trader, market, size, activity)

/// Quotes a whole number at random, from `low` to `high`. If it is `constrained`, it never bids
/// above its `limit` or asks below it. These are Gode and Sunder's traders.
struct ZeroIntelligence {
    market::Side side = market::Side::buy;
    std::int64_t limit = 0;
    bool constrained = true;
    std::int64_t low = 1;
    std::int64_t high = 200;

    /// Nothing if its limit leaves it no price.
    [[nodiscard]] std::optional<std::int64_t> quote(Rng& rng) const;
};
TAKT_DESCRIBE(ZeroIntelligence, side, limit, constrained, low, high)

/// Bids and asks `spread` apart, around the last price or, before any trade, `opening`. For each
/// unit that it has above `inventory` it lowers both by `skew`, and for each below it raises them.
struct MarketMaker {
    Amount opening = 100;
    Amount spread = 2;
    Amount skew = 0;
    market::Quantity inventory = 0;
};
TAKT_DESCRIBE(MarketMaker, opening, spread, skew, inventory)

/// Buys at the best ask when the last price is over `threshold` above its moving average, and sells
/// at the best bid when it is as far below.
struct Momentum {
    double threshold = 0.01;  ///< As a share of the average.
    double weight = 0.1;      ///< Of the last price in the average, on each turn.
    std::optional<double> average{};
};
TAKT_DESCRIBE(Momentum, threshold, weight, average)

/// The opposite of `Momentum`: it sells after a rise and buys after a fall.
struct MeanReversion {
    double threshold = 0.01;
    double weight = 0.1;
    std::optional<double> average{};
};
TAKT_DESCRIBE(MeanReversion, threshold, weight, average)

/// Buys at the best ask when that is at least `margin` below `value`, and sells at the best bid
/// when that is at least as far above.
struct ValueInvestor {
    Amount value = 100;
    Amount margin = 0;
};
TAKT_DESCRIBE(ValueInvestor, value, margin)

/// Adds the system "traders". It needs the market. Shuffle its stage, or low ids always go first.
void add(Schedule& schedule, const Stage& stage = Stage::update);

}  // namespace takt::traders
