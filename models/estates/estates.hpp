// The board, money and deeds of `estates`.

#pragma once

#include <takt/market.hpp>
#include <takt/turns.hpp>

namespace takt::models::estate_game {

struct Charter {
    std::int64_t players = 3;
    std::int64_t cash = 300;
    std::int64_t rounds = 20;
    std::int64_t seconds = 120;
};
TAKT_DESCRIBE(Charter, players, cash, rounds, seconds)

/// An estate's entity is also the market for its title deed, a ledger good with the estate's name.
struct Estate {
    std::int32_t square = 0;
    std::int32_t district = 0;
    std::int64_t worth = 0;
    std::int64_t rent = 0;
};
TAKT_DESCRIBE(Estate, square, district, worth, rent)

struct Pawn {
    std::int32_t square = 0;
    std::uint64_t offered_in = 0;  ///< The last turn in which the player made an offer.
};
TAKT_DESCRIBE(Pawn, square, offered_in)

/// A round ends when the turn passes the last seat, so a double takes nobody else's turn. A match
/// that was stored without this resource ends after `rounds` times `players` turns of any kind.
struct Round {
    std::int64_t number = 1;
    std::int64_t seat = 0;  ///< Who had the last turn that was not an extra one.
};
TAKT_DESCRIBE(Round, number, seat)

inline constexpr std::int32_t squares = 16;

// holdings.cpp

std::vector<std::string> deed_names();
void lay_out(Simulation& sim);

std::int64_t cash_of(const Reader& world, Entity player);

/// Returns null while the estate is unsold.
Entity owner_of(const Reader& world, Entity estate);
std::vector<Entity> estates_of(const Reader& world, Entity player);
std::int64_t rent_for(const Reader& world, const Estate& estate, Entity owner);

/// Returns null for a corner.
Entity estate_on(const Reader& world, std::int32_t square);
std::int64_t net_worth(const Reader& world, Entity player);

/// Pays `creditor`, or the town if that is null. Returns false if the payer went bankrupt instead.
bool pay(Staged& staged, Entity payer, Entity creditor, std::int64_t amount);

/// Transfers everything that a player owns to `creditor`, and eliminates the player.
void go_bankrupt(Staged& staged, Entity player, Entity creditor);

// deals.cpp

void start_auction(Staged& staged, Entity estate);
void add_deals(Schedule& schedule);

// display.cpp

void add_display(Game game);

// estates.cpp

/// Sets the deadline for the next decision, if the game has a time limit.
void start_clock(Staged& staged);

}  // namespace takt::models::estate_game
