#pragma once

#include <takt/ledger.hpp>

/// Three ways to trade one asset for another: an order book, a call auction and offers. The trader
/// is the actor of the set, and every fill settles through the ledger in the set that makes it.
///
///     takt::market::add(schedule);
///     schedule.allow<takt::market::LimitOrder, takt::market::CancelOrder>();
///     const auto wheat = sim.spawn("wheat", takt::market::Market{"wheat"});
///     sim.submit(farm, takt::market::LimitOrder{wheat, takt::market::Side::sell, 12, 100});
namespace takt::market {

using ledger::Amount;

/// Whole units of a good, from 1 to 10^15. A price is for one unit, and from 0 to 10^15.
using Quantity = std::int64_t;

/// What the trader does with the good.
enum class Side : std::uint8_t { buy, sell };
TAKT_DESCRIBE_ENUM(Side, buy, sell)

/// The side that an order trades with.
constexpr Side opposite(Side side) {
    return side == Side::buy ? Side::sell : Side::buy;
}

/// Makes its entity a market. It cannot be changed, nor removed while it has orders or offers.
struct Market {
    std::string good;
    std::string money{};  ///< The asset that prices are in.

    /// Whether what backs a resting order or an offer is put on hold. If not, it is checked when
    /// that is placed and again when it is met, and an order that is no longer covered lapses.
    bool escrow = true;
};
TAKT_DESCRIBE_AS(Market, "Marketplace", good, money, escrow)

/// A component of each market that has traded.
struct Ticker {
    Amount last{};      ///< The latest price.
    Amount volume{};    ///< Units, in all.
    Amount turnover{};  ///< Money, in all.
};
TAKT_DESCRIBE(Ticker, last, volume, turnover)

/// The event for each fill.
struct Traded {
    Entity market;
    Entity buyer;
    Entity seller;
    Quantity quantity = 0;
    Amount price{};
};
TAKT_DESCRIBE(Traded, market, buyer, seller, quantity, price)

/// A trader's own number for an order, above zero and unique among its resting orders in that
/// market. An order with 0 is given a negative one.
using OrderId = std::int64_t;

/// Trades with the best orders on the other side, oldest first and at their prices, for as long as
/// those are within `price`. What is left rests in the book. The result is an `Execution`.
struct LimitOrder {
    Entity market;
    Side side = Side::buy;
    Amount price{};
    Quantity quantity = 1;
    OrderId id = 0;
};
TAKT_DESCRIBE(LimitOrder, market, side, price, quantity, id)

/// The same at any price. What the book cannot fill is dropped.
struct MarketOrder {
    Entity market;
    Side side = Side::buy;
    Quantity quantity = 1;
};
TAKT_DESCRIBE(MarketOrder, market, side, quantity)

/// An order's result, in its receipt.
struct Execution {
    Amount cost{};  ///< Of all that was filled.
    Quantity filled = 0;
    OrderId resting = 0;  ///< 0 if nothing rests.
};
TAKT_DESCRIBE(Execution, cost, filled, resting)

/// Takes one of the actor's orders out of the book.
struct CancelOrder {
    Entity market;
    OrderId id = 0;
};
TAKT_DESCRIBE(CancelOrder, market, id)

/// Cancels the actor's orders in a market, if it has any.
struct CancelOwn {
    Entity market;
};
TAKT_DESCRIBE(CancelOwn, market)

/// Cancels everybody's, so it is for the model's rules and not for players.
struct CancelBook {
    Entity market;
};
TAKT_DESCRIBE(CancelBook, market)

/// The event for an order that was met, but was no longer covered. That of an auction has no id.
struct Lapsed {
    Entity market;
    Entity trader;
    OrderId id = 0;
};
TAKT_DESCRIBE(Lapsed, market, trader, id)

/// What is left of an order in the book.
struct RestingOrder {
    Entity trader;
    OrderId id = 0;
    Amount price{};
    Quantity quantity = 0;

    friend bool operator==(const RestingOrder&, const RestingOrder&) = default;
};
TAKT_DESCRIBE(RestingOrder, trader, id, price, quantity)

/// The highest bid or the lowest ask.
std::optional<Amount> best(const Reader& world, Entity market, Side side);

/// One side of a book, in the order in which it would fill.
std::vector<RestingOrder> book(const Reader& world, Entity market, Side side,
                               std::size_t most = SIZE_MAX);

/// One trader's orders on one side, by id.
std::vector<RestingOrder> orders_of(const Reader& world, Entity trader, Entity market, Side side);

/// A sealed order for the call auction among all that are proposed or submitted for this market in
/// the same round. They trade at one price, the middle of those at which supply meets demand. At
/// the margin, earlier sets go first. Nothing rests: the fills are the `Traded` events.
struct AuctionOrder {
    Entity market;
    Side side = Side::buy;
    Amount price{};
    Quantity quantity = 1;
};
TAKT_DESCRIBE(AuctionOrder, market, side, price, quantity)

/// The number of an offer. None is used twice.
using OfferId = std::uint64_t;

/// Offers to buy or sell a lot whole, to the first who accepts. The result is the `OfferId`.
struct MakeOffer {
    Entity market;
    Side side = Side::sell;
    Amount price{};
    Quantity quantity = 1;
    std::optional<Entity> target{};          ///< The only one who can see and accept it.
    std::optional<std::uint64_t> expires{};  ///< The last tick in which it can be accepted.
};
TAKT_DESCRIBE(MakeOffer, market, side, price, quantity, target, expires)

/// Takes a whole offer, at its price.
struct AcceptOffer {
    OfferId offer = 0;
};
TAKT_DESCRIBE(AcceptOffer, offer)

/// Takes back one of the actor's offers.
struct WithdrawOffer {
    OfferId offer = 0;
};
TAKT_DESCRIBE(WithdrawOffer, offer)

/// One that is open.
struct Offer {
    OfferId id = 0;
    Entity maker;
    MakeOffer terms;
};
TAKT_DESCRIBE(Offer, id, maker, terms)

/// The offers that one entity can accept, oldest first: the open ones of others, and those made to
/// it. An agent can take `Given<Offers>`.
using Offers = std::vector<Offer>;
Offers offers_for(const Reader& world, Entity viewer);

/// What the functions above read, for a system that declares its access: `.reads(market::reads())`.
std::vector<Type> reads();

/// Adds the system "market", which ends expired offers in `Stage::late`. It needs the ledger.
void add(Schedule& schedule);

}  // namespace takt::market
