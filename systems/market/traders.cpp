#include <takt/traders.hpp>

#include <algorithm>

namespace takt::traders {
namespace {

using market::Side;

/// One trader's turn.
class Turn {
public:
    Turn(Context& ctx, const Trader& trader)
        : ctx_{ctx}, trader_{trader}, terms_{ctx.get<market::Market>(trader.market)} {
        ctx.propose().apply(market::CancelOwn{trader.market});
    }

    void play(const ZeroIntelligence& self) const {
        if (const std::optional<std::int64_t> price = self.quote(ctx_.rng())) {
            place(self.side, *price);
        }
    }

    void play(const MarketMaker& self) const {
        const ledger::Account stock = ledger::holding(ctx_, ctx_.entity(), terms_.good);
        const Amount excess = stock.balance + stock.held - self.inventory;
        const Amount bid =
            last_price().value_or(self.opening) - self.skew * excess - self.spread / 2;
        place(Side::buy, bid);
        place(Side::sell, bid + self.spread);
    }

    void play(const ValueInvestor& self) const {
        const std::optional<Amount> ask = best(Side::sell);
        const std::optional<Amount> bid = best(Side::buy);
        if (ask && *ask <= self.value - self.margin) {
            place(Side::buy, *ask);
        } else if (bid && *bid >= self.value + self.margin) {
            place(Side::sell, *bid);
        }
    }

    template <class Follower>
    void follow_trend(Follower& self, Side after_a_rise) const {
        if (const std::optional<Amount> last = last_price()) {
            const double price = last->to_double();
            const double average = self.average.value_or(price);
            self.average = average + self.weight * (price - average);
            if (price > average * (1 + self.threshold)) {
                take(after_a_rise);
            } else if (price < average * (1 - self.threshold)) {
                take(opposite(after_a_rise));
            }
        }
    }

private:
    [[nodiscard]] std::optional<Amount> last_price() const {
        const auto* ticker = ctx_.try_get<market::Ticker>(trader_.market);
        return ticker == nullptr ? std::nullopt : std::optional{ticker->last};
    }

    [[nodiscard]] std::optional<Amount> best(Side side) const {
        return market::best(ctx_, trader_.market, side);
    }

    void take(Side side) const {
        if (const std::optional<Amount> price = best(opposite(side))) {
            place(side, *price);
        }
    }

    // Funds held for the trader's old orders count as available, since those are cancelled first.
    void place(Side side, Amount price) const {
        const bool buys = side == Side::buy;
        const ledger::Account has =
            ledger::holding(ctx_, ctx_.entity(), buys ? terms_.money : terms_.good);
        Amount means = has.balance + has.credit;
        for (const market::RestingOrder& old :
             market::orders_of(ctx_, ctx_.entity(), trader_.market, side)) {
            means += (!terms_.escrow ? 0 : buys ? old.price : 1) * old.quantity;
        }
        const Amount each = buys ? price : Amount{1};
        const market::Quantity quantity =
            each <= 0 || means.units() / each.units() >= trader_.size
                ? trader_.size
                : static_cast<market::Quantity>(std::max(means, Amount{}).units() / each.units());
        if (price >= 0 && quantity != 0) {
            ctx_.propose().apply(market::LimitOrder{trader_.market, side, price, quantity});
        }
    }

    Context& ctx_;
    const Trader& trader_;
    const market::Market& terms_;
};

void trade(const Trader& trader, const ZeroIntelligence* at_random, const MarketMaker* maker,
           const ValueInvestor* investor, Momentum* momentum, MeanReversion* reversion,
           Context& ctx) {
    if (!ctx.rng().chance(trader.activity)) {
        return;
    }
    if (!ctx.has<market::Market>(trader.market)) {
        return ctx.propose().require(false, "no such market");
    }
    const Turn turn{ctx, trader};
    if (at_random != nullptr) {
        turn.play(*at_random);
    }
    if (maker != nullptr) {
        turn.play(*maker);
    }
    if (investor != nullptr) {
        turn.play(*investor);
    }
    if (momentum != nullptr) {
        turn.follow_trend(*momentum, Side::buy);
    }
    if (reversion != nullptr) {
        turn.follow_trend(*reversion, Side::sell);
    }
}

}  // namespace

std::optional<std::int64_t> ZeroIntelligence::quote(Rng& rng) const {
    const std::int64_t least = constrained && side == Side::sell ? std::max(low, limit) : low;
    const std::int64_t most = constrained && side == Side::buy ? std::min(high, limit) : high;
    return least > most ? std::nullopt : std::optional{rng.uniform(least, most)};
}

void add(Schedule& schedule, const Stage& stage) {
    schedule.each("traders", stage, trade)
        .reads(market::reads())
        .reads<ledger::Account, ledger::Goods>()
        .writes<market::CancelOwn, market::LimitOrder>();
    schedule.invariant("a trader's size is positive, and its activity from 0 to 1",
                       [](const Trader& trader) {
                           return trader.size > 0 && trader.activity >= 0 && trader.activity <= 1;
                       });
}

}  // namespace takt::traders
