#include "models.hpp"

#include <takt/market.hpp>

namespace takt::models {
namespace {

using ledger::Amount;
using market::Side;

const char* const stock = "shares";

struct Listing {
    Amount cash = 1'000'000;
    std::int64_t shares = 10'000;
    bool escrow = true;
};
TAKT_DESCRIBE(Listing, cash, shares, escrow)

struct Venue {
    Entity market;
};
TAKT_DESCRIBE(Venue, market)

// These mirror the market's operations without the `market` field, since there is only one market.
struct Limit {
    std::optional<market::OrderId> id;
    Side side = Side::buy;
    Amount price;
    market::Quantity quantity = 0;
};
TAKT_DESCRIBE(Limit, id, side, price, quantity)

struct AtMarket {
    Side side = Side::buy;
    market::Quantity quantity = 0;
};
TAKT_DESCRIBE_AS(AtMarket, "Market", side, quantity)

struct Cancel {
    market::OrderId id = 0;
};
TAKT_DESCRIBE(Cancel, id)

void check_listing(const Listing& listing) {
    if (listing.cash < 0 || listing.cash > Amount::parse("1e20")) {
        throw Error{"parameter \"cash\" must be from 0 to 1e20, not " + to_string(listing.cash)};
    }
    check_range("shares", listing.shares, 0, INT64_MAX);
}

Entity market_of(const Reader& world) {
    return world.resource<Venue>().market;
}

void add_actions(Schedule& schedule) {
    schedule.translate("limit", [](UpdateSet& set, const Limit& order, const Context& ctx) {
        set.require(order.id.value_or(1) > 0, "an order id must be positive");
        set.apply(market::LimitOrder{market_of(ctx), order.side, order.price, order.quantity,
                                     order.id.value_or(0)});
    });
    schedule.translate("at market", [](UpdateSet& set, const AtMarket& order, const Context& ctx) {
        set.apply(market::MarketOrder{market_of(ctx), order.side, order.quantity});
    });
    schedule.translate("cancel", [](UpdateSet& set, const Cancel& order, const Context& ctx) {
        set.apply(market::CancelOrder{market_of(ctx), order.id});
    });
}

void endow(Simulation& sim, std::string_view name) {
    const auto listing = sim.world().resource<Listing>();
    const Entity trader = ledger::open(sim, name, listing.cash);
    if (listing.shares != 0) {
        sim.apply(ledger::Issue{trader, listing.shares, stock, "opening"});
    }
}

/// Returns a metric that reads one field of the ticker, or `otherwise` before the first trade.
auto from_ticker(Amount market::Ticker::*field, std::optional<Amount> otherwise) {
    return [=](const World& world) {
        const auto* ticker = world.try_get<market::Ticker>(market_of(world));
        return ticker == nullptr ? otherwise : ticker->*field;
    };
}

}  // namespace

Model exchange() {
    Model model{"exchange", "An order book for one stock, with orders from a file."};
    model.parameters(Listing{}, check_listing);
    model.help("cash", "the money that a trader starts with");
    model.help("shares", "the shares that a trader starts with");
    model.help("escrow", "whether a resting order puts what backs it on hold", Read::at_start);

    ledger::add(model.schedule(), {stock});
    market::add(model.schedule());
    add_actions(model.schedule());

    model.setup([](Simulation& sim) {
        const bool escrow = sim.world().resource<Listing>().escrow;
        sim.set_resource(Venue{sim.spawn(market::Market{.good = stock, .escrow = escrow})});
    });
    model.on_new_name(endow);
    model.metric("price", from_ticker(&market::Ticker::last, std::nullopt),
                 {"money", "The price of the last trade."});
    model.metric("volume", from_ticker(&market::Ticker::volume, 0),
                 {"units", "The quantity traded so far."});
    model.metric("turnover", from_ticker(&market::Ticker::turnover, 0),
                 {"money", "The value of the trades so far."});
    for (const auto& [name, side] : {std::pair{"bid", Side::buy}, {"ask", Side::sell}}) {
        model.metric(name,
                     [wanted = side](const World& world) {
                         return market::best(world, market_of(world), wanted);
                     },
                     {"money", "The best price on that side of the book."});
    }
    return model;
}

}  // namespace takt::models
