#pragma once

#include <takt/simulation.hpp>

/// Cards and dice. Cards cannot be lost or forged, and lie in zones that can be hidden from some
/// players. These operations are not actions: a game's acceptors apply them.
///
///     takt::cards::add(schedule);
///     sim.apply(takt::cards::MakeZone{deck, {1, 2, 3}});
///     sim.apply(takt::cards::MakeZone{.zone = ann, .seen_by = {ann}});
///     staged.apply(takt::cards::Shuffle{deck});
///     staged.apply(takt::cards::Deal{deck, ann});
namespace takt::cards {

/// The game decides what each number means. Identical cards may share a number.
using Card = std::int32_t;

/// A deck, a hand or a pile. It can be a component of any entity, including a player.
struct Zone {
    std::vector<Card> cards;  ///< Bottom first. Unless `face_up`, only `seen_by` can see them.
    std::uint32_t size = 0;
    bool face_up = false;
    std::vector<Entity> seen_by{};
};
TAKT_DESCRIBE(Zone, cards, size, face_up, seen_by)

/// A public resource that lists every card in the game, sorted.
struct Pack {
    std::vector<Card> cards;
};
TAKT_DESCRIBE(Pack, cards)

/// Adds a zone to an entity. All can see which cards are in the game, but not where they are.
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

/// Moves cards one by one from the top of `from` to the top of `to`.
struct Deal {
    Entity from;
    Entity to;
    std::uint32_t count = 1;
};
TAKT_DESCRIBE(Deal, from, to, count)

/// Moves the topmost card with this number to the top of another zone.
struct MoveCard {
    Entity from;
    Entity to;
    Card card = 0;
};
TAKT_DESCRIBE(MoveCard, from, to, card)

/// Changes who can see a zone's cards.
struct ShowZone {
    Entity zone;
    bool face_up = false;
    std::vector<Entity> seen_by{};
};
TAKT_DESCRIBE(ShowZone, zone, face_up, seen_by)

/// Rolls 1 to 1,000 dice publicly. Returns a `Rolled`, and also emits it as an event.
struct RollDice {
    std::uint32_t count = 1;
    std::int32_t sides = 6;
};
TAKT_DESCRIBE(RollDice, count, sides)

/// The value of each die, and their sum.
struct Rolled {
    std::vector<std::int32_t> dice;
    std::int64_t sum = 0;
};
TAKT_DESCRIBE(Rolled, dice, sum)

/// Adds the system "cards". When a bot guesses at secrets, the hidden cards are dealt at random.
void add(Schedule& schedule);

}  // namespace takt::cards
