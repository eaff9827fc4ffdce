#pragma once

#include <takt/market.hpp>

/// Ready-made traders for an order book. Give an account a `Trader` and one strategy. On each turn,
/// a trader cancels its orders and places new ones, no larger than it can cover.
///
///     takt::traders::add(schedule);
///     set.insert(ann, takt::traders::Trader{wheat, 10});
///     set.insert(ann, takt::traders::ValueInvestor{.value = 100, .margin = 2});
namespace takt::traders {

using ledger::Amount;

/// Makes an account that has a strategy trade in a market.
struct Trader {
    Entity market;
    market::Quantity size = 1;  ///< The quantity of each order.
    double activity = 1;        ///< The probability of taking a turn in a tick.
};
TAKT_DESCRIBE(Trader, market, size, activity)

/// Quotes a random integer price from `low` to `high`. If `constrained`, the trader never bids
/// above its `limit` or asks below it. These are Gode and Sunder's traders.
struct ZeroIntelligence {
    market::Side side = market::Side::buy;
    std::int64_t limit = 0;
    bool constrained = true;
    std::int64_t low = 1;
    std::int64_t high = 200;

    /// Returns a random price, or nullopt if `limit` excludes every price.
    [[nodiscard]] std::optional<std::int64_t> quote(Rng& rng) const;
};
TAKT_DESCRIBE(ZeroIntelligence, side, limit, constrained, low, high)

/// Bids and asks `spread` apart, around the last price or, before any trade, `opening`. Both quotes
/// fall by `skew` for each unit held above `inventory`, and rise by `skew` for each unit below.
struct MarketMaker {
    Amount opening = 100;
    Amount spread = 2;
    Amount skew = 0;
    market::Quantity inventory = 0;
};
TAKT_DESCRIBE(MarketMaker, opening, spread, skew, inventory)

/// Buys at the best ask when the last price is more than `threshold` above its moving average, and
/// sells at the best bid when the last price is as far below.
struct Momentum {
    double threshold = 0.01;  ///< A fraction of the average.
    double weight = 0.1;      ///< The weight of the last price in the average, on each turn.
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

/// Buys at the best ask when the ask is at least `margin` below `value`, and sells at the best bid
/// when the bid is at least `margin` above `value`.
struct ValueInvestor {
    Amount value = 100;
    Amount margin = 0;
};
TAKT_DESCRIBE(ValueInvestor, value, margin)

/// Adds the system "traders". It needs the market. Shuffle its stage, or low ids always go first.
void add(Schedule& schedule, const Stage& stage = Stage::update);

}  // namespace takt::traders
