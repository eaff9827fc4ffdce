#pragma once

// Code shared by the order book, the auction and offers. A function that returns false or null has
// rejected the set, unless it takes a `Reader`.

#include <takt/market.hpp>

namespace takt::market {

/// One side of a trade.
struct Party {
    Entity trader;
    ledger::HoldId hold = 0;  ///< The hold to pay from, or 0 to pay from the balance.
};

/// The asset and amount that one side of a trade owes.
struct Due {
    const std::string& asset;
    Amount amount;
};

inline Due due(const Market& terms, Side side, Amount price, Quantity quantity) {
    return side == Side::buy ? Due{terms.money, price * quantity} : Due{terms.good, quantity};
}

/// Returns why the order cannot be placed, or "" if it can.
std::string_view fault_in(const Reader& world, Entity trader, Entity market, Side side,
                          Amount price, Quantity quantity);

/// Returns the market's terms if the actor may place this order in it, and otherwise null.
const Market* admit(Staged& staged, Entity market, Side side, Amount price, Quantity quantity);

std::string shortage_of(const Due& owed);
bool covers(const Reader& world, const Party& party, const Due& owed);
bool require_cover(Staged& staged, const Due& owed);

/// Checks that the actor can cover `owed`, and holds it if the market has escrow. 0 means no hold.
std::optional<ledger::HoldId> reserve_funds(Staged& staged, const Market& terms, const Due& owed);

/// Releases whatever is left of a hold.
void release_funds(Staged& staged, ledger::HoldId hold);

/// Settles one fill between the actor, who is on `side`, and `maker`. Both must be able to pay.
void settle(Staged& staged, Entity market, const Market& terms, Side side, const Party& maker,
            Amount price, Quantity quantity);

/// Returns the next sequence number, from 1. These give time priority and serve as offer ids.
std::int64_t next_number(Staged& staged);

/// Declares on `rule` the reads and writes of the functions above.
RuleBuilder declare_settlement_access(RuleBuilder rule);

// Each `add_` function registers the rules in the file of the same name.
void add_settlement(SystemBuilder& system);
void add_order_book(SystemBuilder& system);
void add_auction(SystemBuilder& system);
void add_offers(SystemBuilder& system);
void hide_offers(Game game);

/// Defined in auction.cpp.
void end_calls(Context& ctx);

// Defined in offers.cpp.
void expire_offers(Context& ctx);
bool has_offers(const Reader& world, Entity market);
std::vector<Type> offer_tables();

}  // namespace takt::market
