#pragma once

#include <takt/simulation.hpp>

/// Cards that cannot be lost or forged, in zones that only some can see into; and dice. A game's
/// acceptors apply these operations; none is an action.
///
///     takt::cards::add(schedule);
///     sim.apply(takt::cards::MakeZone{deck, {1, 2, 3}});
///     sim.apply(takt::cards::MakeZone{.zone = ann, .seen_by = {ann}});
///     staged.apply(takt::cards::Shuffle{deck});
///     staged.apply(takt::cards::Deal{deck, ann});
namespace takt::cards {

/// What a number stands for is up to the game. Equal cards may share one.
using Card = std::int32_t;

/// A deck, a hand or a pile: a component of any entity, a player too.
struct Zone {
    std::vector<Card> cards;  ///< From the bottom up. Secret unless face up, but to `seen_by`.
    std::uint32_t size = 0;
    bool face_up = false;
    std::vector<Entity> seen_by{};
};
TAKT_DESCRIBE(Zone, cards, size, face_up, seen_by)

/// A resource that all can see: every card in the game, sorted.
struct Pack {
    std::vector<Card> cards;
};
TAKT_DESCRIBE(Pack, cards)

/// Gives an entity a zone. Which cards are in the game is known to all, but not where they are.
struct MakeZone {
    Entity zone;
    std::vector<Card> cards{};
    bool face_up = false;
    std::vector<Entity> seen_by{};
};
TAKT_DESCRIBE(MakeZone, zone, cards, face_up, seen_by)

/// Puts a zone's cards in a random order.
struct Shuffle {
    Entity zone;
};
TAKT_DESCRIBE(Shuffle, zone)

/// Moves cards from top to top, one by one.
struct Deal {
    Entity from;
    Entity to;
    std::uint32_t count = 1;
};
TAKT_DESCRIBE(Deal, from, to, count)

/// Moves one card, the topmost of its number, to the top of another zone.
struct MoveCard {
    Entity from;
    Entity to;
    Card card = 0;
};
TAKT_DESCRIBE(MoveCard, from, to, card)

/// Says anew who can see into a zone.
struct ShowZone {
    Entity zone;
    bool face_up = false;
    std::vector<Entity> seen_by{};
};
TAKT_DESCRIBE(ShowZone, zone, face_up, seen_by)

/// Rolls 1 to 1,000 dice in the open. Its result and its event are a `Rolled`.
struct RollDice {
    std::uint32_t count = 1;
    std::int32_t sides = 6;
};
TAKT_DESCRIBE(RollDice, count, sides)

/// What each die shows, and all together.
struct Rolled {
    std::vector<std::int32_t> dice;
    std::int64_t sum = 0;
};
TAKT_DESCRIBE(Rolled, dice, sum)

/// Adds the system "cards". For a bot, it deals the cards that it cannot see at random.
void add(Schedule& schedule);

}  // namespace takt::cards
