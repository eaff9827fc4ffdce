#pragma once

#include <takt/simulation.hpp>
#include <takt/staged.hpp>

/// Turn order, sealed orders, deadlines and the end of a game. Only `Resign` is an action: a
/// game's acceptors apply the other operations.
///
///     takt::turns::add(schedule);
///     schedule.action("drop", [](takt::Staged& staged, const Drop& drop) {
///         if (takt::turns::require_turn(staged)) { ...; staged.apply(takt::turns::EndTurn{}); }
///     });
///     sim.apply(takt::turns::Begin{{red, yellow}});
namespace takt::turns {

/// The resource that holds the turn state. It exists once the game has begun.
struct Turns {
    std::vector<Entity> players;  ///< In seat order, including eliminated players.
    Entity player{};              ///< Whose turn it is. Null once the game is over.
    std::uint64_t number = 0;     ///< The turn number, counted from 1.
    std::string phase{};
    std::vector<std::string> phases{};
    bool reversed = false;
    Entity regular{};               ///< Who had the last turn that was not an extra one.
    std::vector<Entity> extra{};    ///< Extra turns, in order, before the next regular turn.
    std::vector<Entity> skipped{};  ///< Each entry makes that player lose one regular turn.
    std::vector<Entity> out{};      ///< The eliminated players, in order of elimination.
};
TAKT_DESCRIBE(Turns, players, player, number, phase, phases, reversed, regular, extra, skipped, out)

/// Returns the players who have not been eliminated, in seat order.
std::vector<Entity> remaining(const Reader& world);

/// Starts the first turn. Each player is an entity with a name.
struct Begin {
    std::vector<Entity> players;
    Entity first{};                     ///< By default, the player in the first seat.
    std::vector<std::string> phases{};  ///< The phases of each turn, in order.
};
TAKT_DESCRIBE(Begin, players, first, phases)

/// Returns true if it is the actor's turn, in `phase` if that is not empty, and no orders are being
/// collected. Otherwise rejects the set and returns false.
[[nodiscard]] bool require_turn(Staged& staged, std::string_view phase = {});

/// The check of `require_turn`, as an operation.
struct RequireTurn {
    std::string phase{};
};
TAKT_DESCRIBE(RequireTurn, phase)

/// Moves to the named phase, or else to the next phase. After the last phase, the turn ends.
struct NextPhase {
    std::string phase{};
};
TAKT_DESCRIBE(NextPhase, phase)

/// Starts the next turn, in its first phase. Like `NextPhase`, it does nothing in a set that has
/// already ended the game, or eliminated the player whose turn it was.
struct EndTurn {};
TAKT_DESCRIBE(EndTurn)

/// Gives a player an extra turn after the current turn. Play then resumes where it left off.
struct ExtraTurn {
    Entity player;
};
TAKT_DESCRIBE(ExtraTurn, player)

/// Makes a player lose their next regular turn.
struct SkipTurn {
    Entity player;
};
TAKT_DESCRIBE(SkipTurn, player)

/// Reverses the direction of play.
struct Reverse {};
TAKT_DESCRIBE(Reverse)

/// Eliminates a player, and ends their turn. The last remaining player wins.
struct Eliminate {
    Entity player;
};
TAKT_DESCRIBE(Eliminate, player)

/// The action by which a player leaves the game, at any time. It is unlisted, so no bot plays it.
struct Resign {};
TAKT_DESCRIBE_AS(Resign, "takt.Resign")

/// The event for a resignation. A game can handle it to clear the player's things away.
struct Resigned {
    Entity player;
};
TAKT_DESCRIBE_AS(Resigned, "takt.Resigned", player)

/// Ends the game. Every later set that is proposed or submitted is rejected.
struct End {
    std::vector<Entity> winners{};  ///< Empty for a draw.
    std::string reason{};
};
TAKT_DESCRIBE(End, winners, reason)

/// The result of the game. When the game ends, it is stored as a resource and emitted as an event.
struct Outcome {
    std::vector<Entity> winners;
    std::string reason;
};
TAKT_DESCRIBE(Outcome, winners, reason)

/// The event emitted at the start of each turn.
struct TurnBegan {
    Entity player;
    std::uint64_t number = 0;
};
TAKT_DESCRIBE(TurnBegan, player, number)

// Deadlines

/// Sets or moves the deadline of this name and player. The player may be null.
struct SetDeadline {
    std::string name;
    std::int64_t milliseconds = 0;  ///< From now. Above 0, and at most 100 years.
    Entity player{};
};
TAKT_DESCRIBE(SetDeadline, name, milliseconds, player)

/// Cancels a deadline, if it exists.
struct CancelDeadline {
    std::string name;
    Entity player{};
};
TAKT_DESCRIBE(CancelDeadline, name, player)

/// The event for a deadline, sent once, in `Stage::late` of the first tick that reaches it.
struct DeadlinePassed {
    std::string name;
    Entity player{};
};
TAKT_DESCRIBE(DeadlinePassed, name, player)

/// Returns the total elapsed time at which the next deadline is due.
std::optional<Duration> next_deadline(const Reader& world);

// Simultaneous turns

/// The resource that exists while orders are being collected.
struct Collection {
    std::string order;  ///< The name of the order type.
    std::vector<Entity> waiting;
    std::vector<Entity> committed{};
};
TAKT_DESCRIBE(Collection, order, waiting, committed)

/// Asks `players`, or by default all remaining players, for one order each. Until all have given an
/// order, it is nobody's turn.
struct Collect {
    std::string order;              ///< The name of the order type.
    std::int64_t milliseconds = 0;  ///< Unless 0, a deadline named "orders" ends the collection.
    std::vector<Entity> players{};
};
TAKT_DESCRIBE(Collect, order, milliseconds, players)

/// Returns a `Collect` for orders of type `Order`.
template <class Order>
Collect collect(std::chrono::milliseconds within = {}, std::vector<Entity> players = {}) {
    return {type_of<Order>().name(), within.count(), std::move(players)};
}

/// Records that the actor has given an order, or rejects the set. `sealed` applies this operation.
struct GiveOrder {
    std::string order;
};
TAKT_DESCRIBE(GiveOrder, order)

/// Ends the collection without waiting for the missing orders, as at a deadline.
struct CloseOrders {};
TAKT_DESCRIBE(CloseOrders)

/// The event for the end of a collection. Its handler resolves the orders.
struct OrdersIn {
    std::string order;
};
TAKT_DESCRIBE(OrdersIn, order)

/// Sealed orders with their players, in seat order.
template <class Order>
using Orders = std::vector<std::pair<Entity, Order>>;

/// Like `sealed<Order>` below, for an order type that is defined at run time.
void sealed(Schedule& schedule, const Type& order,
            std::function<void(Staged&, const Orders<Value>&)> resolve,
            std::function<void(Staged&, ValueView)> check);

/// Makes `Order` an action that players submit in secret when `collect` asks for it. `check` runs
/// on each order as it is given, and may reject it. Each order is kept as a component of its player
/// until all are in. The orders are then shown to everyone, in events whose type is named "Shown"
/// plus the order type's name, with the fields `player` and `order`. `resolve` gets the orders with
/// no actor, so that nothing depends on when they arrived. `resolve` must not reject.
template <class Order>
void sealed(Schedule& schedule, std::function<void(Staged&, const Orders<Order>&)> resolve,
            std::function<void(Staged&, const Order&)> check = {}) {
    const auto resolve_values = [resolve = std::move(resolve)](Staged& staged,
                                                               const Orders<Value>& given) {
        Orders<Order> orders;
        orders.reserve(given.size());
        for (const auto& [player, order] : given) {
            orders.emplace_back(player, order.template as<Order>());
        }
        resolve(staged, orders);
    };
    sealed(schedule, type_of<Order>(), resolve_values,
           [check = std::move(check)](Staged& staged, ValueView order) {
               if (check) {
                   check(staged, order.as<Order>());
               }
           });
}

/// Adds the system "turns", and registers it with `Schedule::game`. A winner scores 1 and a loser
/// 0. In a draw or an unfinished game, the remaining players share a score of 1.
void add(Schedule& schedule);

}  // namespace takt::turns
