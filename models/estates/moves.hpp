// The actions and events of `estates`.

#pragma once

#include "estates/estates.hpp"

namespace takt::models::estate_game {

struct Roll {};
TAKT_DESCRIBE(Roll)

/// Ends the trade phase, and so the turn.
struct Done {};
TAKT_DESCRIBE(Done)

struct Resign {};
TAKT_DESCRIBE(Resign)

/// A resource that exists during an auction, and names the estate for sale.
struct Lot {
    Entity estate;
};
TAKT_DESCRIBE(Lot, estate)

/// A bid of 0 is a pass.
struct Bid {
    std::int64_t amount = 0;
};
TAKT_DESCRIBE(Bid, amount)

struct Auctioned {
    Entity estate;
    Entity buyer;
    std::int64_t price = 0;
};
TAKT_DESCRIBE(Auctioned, estate, buyer, price)

/// Offers an estate to one player, in private.
struct Sell {
    Entity estate;
    Entity to;
    std::int64_t price = 0;
};
TAKT_DESCRIBE(Sell, estate, to, price)

struct Buy {
    market::OfferId offer = 0;
};
TAKT_DESCRIBE(Buy, offer)

/// The event for an auction in which nobody bid.
struct Unsold {
    Entity estate;
};
TAKT_DESCRIBE(Unsold, estate)

struct SalaryPaid {};
TAKT_DESCRIBE(SalaryPaid)

struct TollDue {};
TAKT_DESCRIBE(TollDue)

/// The event for a pawn that has moved.
struct Landed {
    std::int32_t square = 0;
};
TAKT_DESCRIBE(Landed, square)

/// The event for a player who cannot pay, or resigns.
struct Bankrupt {
    Entity player;
    Entity creditor;
};
TAKT_DESCRIBE(Bankrupt, player, creditor)

struct RentDue {
    Entity tenant;
    Entity owner;
    std::int64_t rent = 0;
};
TAKT_DESCRIBE(RentDue, tenant, owner, rent)

inline constexpr std::int64_t salary = 30;
inline constexpr std::int64_t toll = 25;

}  // namespace takt::models::estate_game
