#pragma once

// What the book, the auction and offers have in common. A function that gives false or null has
// rejected the set, unless it takes a Reader.

#include <takt/market.hpp>

namespace takt::market {

/// One side of a trade.
struct Party {
    Entity trader;
    ledger::HoldId hold = 0;  ///< What it pays from. With 0, its balance.
};

/// What one side hands over.
struct Due {
    const std::string& asset;
    Amount amount;
};

inline Due due(const Market& terms, Side side, Amount price, Quantity quantity) {
    return side == Side::buy ? Due{terms.money, price * quantity} : Due{terms.good, quantity};
}

/// Why this order cannot be placed. Empty if it can.
std::string_view fault_in(const Reader& world, Entity trader, Entity market, Side side,
                          Amount price, Quantity quantity);

/// The terms of the market, if the actor can place this order in it.
const Market* admit(Staged& staged, Entity market, Side side, Amount price, Quantity quantity);

std::string shortage_of(const Due& owed);
bool covers(const Reader& world, const Party& party, const Due& owed);
bool require_cover(Staged& staged, const Due& owed);

/// Backs what the actor leaves standing, with a hold if the market has escrow.
std::optional<ledger::HoldId> back(Staged& staged, const Market& terms, const Due& owed);

/// Gives back what is left of a hold, if anything is.
void unback(Staged& staged, ledger::HoldId hold);

/// Settles one fill between the actor, who is on `side`, and one who was waiting. Both are covered.
void settle(Staged& staged, Entity market, const Market& terms, Side side, const Party& maker,
            Amount price, Quantity quantity);

/// The next of the numbers that order a book and name offers, from 1.
std::int64_t next_number(Staged& staged);

/// Declares what the functions above touch.
RuleBuilder settles(RuleBuilder rule);

// Each registers the parts in the file of its name.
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
