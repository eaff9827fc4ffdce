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

/// Whole units of a good, from 1 to 10^15. Prices are per unit, and from 0 to 10^15.
using Quantity = std::int64_t;

/// Whether the trader buys or sells the good.
enum class Side : std::uint8_t { buy, sell };
TAKT_DESCRIBE_ENUM(Side, buy, sell)

/// Returns the side that an order on `side` trades with.
constexpr Side opposite(Side side) {
    return side == Side::buy ? Side::sell : Side::buy;
}

/// Makes its entity a market. It can never be changed, and cannot be removed while the market has
/// orders or offers.
struct Market {
    std::string good;
    std::string money{};  ///< The asset that prices are in.

    /// Whether the assets that back a resting order or an offer are put on hold. If false, they are
    /// checked on placing and again on matching, and an order that is no longer covered lapses.
    bool escrow = true;
};
TAKT_DESCRIBE_AS(Market, "Marketplace", good, money, escrow)

/// A component of each market that has traded.
struct Ticker {
    Amount last{};      ///< The latest price.
    Amount volume{};    ///< Total units traded.
    Amount turnover{};  ///< Total money traded.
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

/// An order's id, chosen by the trader: positive, and unique among the trader's resting orders in
/// that market. An order placed with id 0 is assigned a negative id.
using OrderId = std::int64_t;

/// Trades with the best orders on the other side, oldest first and at their prices, while those
/// prices are within `price`. The remainder rests in the book. Returns an `Execution`.
struct LimitOrder {
    Entity market;
    Side side = Side::buy;
    Amount price{};
    Quantity quantity = 1;
    OrderId id = 0;
};
TAKT_DESCRIBE(LimitOrder, market, side, price, quantity, id)

/// Like `LimitOrder`, but trades at any price. What the book cannot fill is dropped.
struct MarketOrder {
    Entity market;
    Side side = Side::buy;
    Quantity quantity = 1;
};
TAKT_DESCRIBE(MarketOrder, market, side, quantity)

/// An order's result, in its receipt.
struct Execution {
    Amount cost{};  ///< The total cost of the filled units.
    Quantity filled = 0;
    OrderId resting = 0;  ///< The id of the resting remainder, or 0 if nothing rests.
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

/// Cancels everybody's orders in a market. It is meant for the model's rules, not for players.
struct CancelBook {
    Entity market;
};
TAKT_DESCRIBE(CancelBook, market)

/// The event for an order that was matched but no longer covered. An auction order has no `id`.
struct Lapsed {
    Entity market;
    Entity trader;
    OrderId id = 0;
};
TAKT_DESCRIBE(Lapsed, market, trader, id)

/// The unfilled part of an order in the book.
struct RestingOrder {
    Entity trader;
    OrderId id = 0;
    Amount price{};
    Quantity quantity = 0;

    friend bool operator==(const RestingOrder&, const RestingOrder&) = default;
};
TAKT_DESCRIBE(RestingOrder, trader, id, price, quantity)

/// Returns the highest bid or the lowest ask.
std::optional<Amount> best(const Reader& world, Entity market, Side side);

/// Returns up to `most` orders from one side of a book, in the order in which they would fill.
std::vector<RestingOrder> book(const Reader& world, Entity market, Side side,
                               std::size_t most = SIZE_MAX);

/// Returns one trader's orders on one side, sorted by id.
std::vector<RestingOrder> orders_of(const Reader& world, Entity trader, Entity market, Side side);

/// A sealed order in a call auction, which clears all orders proposed or submitted for a market in
/// one round. They trade at one price: the middle of the range in which supply meets demand. At the
/// margin, earlier sets fill first. No order rests, and fills are reported as `Traded` events.
struct AuctionOrder {
    Entity market;
    Side side = Side::buy;
    Amount price{};
    Quantity quantity = 1;
};
TAKT_DESCRIBE(AuctionOrder, market, side, price, quantity)

/// Identifies an offer. Ids are never reused.
using OfferId = std::uint64_t;

/// Offers to buy or sell a whole lot, to whoever accepts first. Returns the `OfferId`.
struct MakeOffer {
    Entity market;
    Side side = Side::sell;
    Amount price{};
    Quantity quantity = 1;
    std::optional<Entity> target{};          ///< If set, only this entity can see and accept it.
    std::optional<std::uint64_t> expires{};  ///< The last tick in which it can be accepted.
};
TAKT_DESCRIBE(MakeOffer, market, side, price, quantity, target, expires)

/// Accepts a whole offer, at its price.
struct AcceptOffer {
    OfferId offer = 0;
};
TAKT_DESCRIBE(AcceptOffer, offer)

/// Withdraws one of the actor's offers.
struct WithdrawOffer {
    OfferId offer = 0;
};
TAKT_DESCRIBE(WithdrawOffer, offer)

/// An open offer.
struct Offer {
    OfferId id = 0;
    Entity maker;
    MakeOffer terms;
};
TAKT_DESCRIBE(Offer, id, maker, terms)

/// The offers that an entity can accept, oldest first: other entities' untargeted offers, and
/// offers that target this entity. An agent can take `Given<Offers>`.
using Offers = std::vector<Offer>;
Offers offers_for(const Reader& world, Entity viewer);

/// Returns the types that the functions above read, to declare access: `.reads(market::reads())`.
std::vector<Type> reads();

/// Adds the system "market", which ends expired offers in `Stage::late`. It needs the ledger.
void add(Schedule& schedule);

}  // namespace takt::market
