#pragma once

#include <takt/simulation.hpp>
#include <takt/staged.hpp>

/// Whose turn it is, sealed orders, deadlines and the end. A game's acceptors apply these
/// operations; none is an action.
///
///     takt::turns::add(schedule);
///     schedule.action("drop", [](takt::Staged& staged, const Drop& drop) {
///         if (takt::turns::require_turn(staged)) { ...; staged.apply(takt::turns::EndTurn{}); }
///     });
///     sim.apply(takt::turns::Begin{{red, yellow}});
namespace takt::turns {

/// A resource, once the game has begun.
struct Turns {
    std::vector<Entity> players;  ///< By seat, with those who are out.
    Entity player{};              ///< Whose turn it is. Null once the game is over.
    std::uint64_t number = 0;     ///< From 1.
    std::string phase{};
    std::vector<std::string> phases{};
    bool reversed = false;
    Entity regular{};               ///< Who had the last turn that was not an extra one.
    std::vector<Entity> extra{};    ///< Turns to be given first, in this order.
    std::vector<Entity> skipped{};  ///< Each loses one regular turn.
    std::vector<Entity> out{};      ///< In the order in which they were eliminated.
};
TAKT_DESCRIBE(Turns, players, player, number, phase, phases, reversed, regular, extra, skipped, out)

/// The players who are not out, by seat.
std::vector<Entity> remaining(const Reader& world);

/// Starts the first turn. Each player is an entity with a name.
struct Begin {
    std::vector<Entity> players;
    Entity first{};                     ///< By default, the first seat's.
    std::vector<std::string> phases{};  ///< Of each turn, in order.
};
TAKT_DESCRIBE(Begin, players, first, phases)

/// True if it is the actor's turn, in this phase if one is named, and no orders are being
/// collected. Else it has rejected the set.
[[nodiscard]] bool require_turn(Staged& staged, std::string_view phase = {});

/// The same as an operation.
struct RequireTurn {
    std::string phase{};
};
TAKT_DESCRIBE(RequireTurn, phase)

/// Goes to the phase that is named, or else the next. After the last, the turn ends.
struct NextPhase {
    std::string phase{};
};
TAKT_DESCRIBE(NextPhase, phase)

/// Starts the next turn, in its first phase. Like `NextPhase`, it does nothing in a set that has
/// already ended the game, or eliminated the player whose turn it was.
struct EndTurn {};
TAKT_DESCRIBE(EndTurn)

/// Gives a player a turn after this one. Play then goes on where it left off.
struct ExtraTurn {
    Entity player;
};
TAKT_DESCRIBE(ExtraTurn, player)

/// Makes a player lose their next regular turn.
struct SkipTurn {
    Entity player;
};
TAKT_DESCRIBE(SkipTurn, player)

/// Makes play go the other way round.
struct Reverse {};
TAKT_DESCRIBE(Reverse)

/// Takes a player out, and ends their turn. When one is left, that one has won.
struct Eliminate {
    Entity player;
};
TAKT_DESCRIBE(Eliminate, player)

/// Ends the game. From the next set on, every one that is proposed or submitted is rejected.
struct End {
    std::vector<Entity> winners{};  ///< None in a draw.
    std::string reason{};
};
TAKT_DESCRIBE(End, winners, reason)

/// A resource, and an event, once the game is over.
struct Outcome {
    std::vector<Entity> winners;
    std::string reason;
};
TAKT_DESCRIBE(Outcome, winners, reason)

/// The event for each turn.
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

/// It need not be there.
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

/// The total elapsed time at which the next one is due.
std::optional<Duration> next_deadline(const Reader& world);

// Simultaneous turns

/// A resource, while orders are being collected.
struct Collection {
    std::string order;  ///< The name of their type.
    std::vector<Entity> waiting;
    std::vector<Entity> committed{};
};
TAKT_DESCRIBE(Collection, order, waiting, committed)

/// Asks some players, or all who remain, for an order each. Until all have given one, it is
/// nobody's turn.
struct Collect {
    std::string order;              ///< The name of their type.
    std::int64_t milliseconds = 0;  ///< Unless 0, the deadline "orders" then closes them.
    std::vector<Entity> players{};
};
TAKT_DESCRIBE(Collect, order, milliseconds, players)

/// A `Collect` for this type.
template <class Order>
Collect collect(std::chrono::milliseconds within = {}, std::vector<Entity> players = {}) {
    return {type_of<Order>().name(), within.count(), std::move(players)};
}

/// Counts the actor's order as given, or rejects the set. `sealed` applies it.
struct GiveOrder {
    std::string order;
};
TAKT_DESCRIBE(GiveOrder, order)

/// Goes on without those who have given none, as at a deadline.
struct CloseOrders {};
TAKT_DESCRIBE(CloseOrders)

/// The event for the end of a collection. Its handler resolves the orders.
struct OrdersIn {
    std::string order;
};
TAKT_DESCRIBE(OrdersIn, order)

/// Sealed orders with their players, by seat.
template <class Order>
using Orders = std::vector<std::pair<Entity, Order>>;

namespace detail {

void add_sealed(Schedule& schedule, const Type& order,
                std::function<void(Staged&, const Orders<Value>&)> resolve,
                std::function<void(Staged&, ValueView)> check);

}  // namespace detail

/// Makes `Order` an action that players give in secret, when `collect` asks for it. `check` runs as
/// each is given, and may reject it. Each is kept as a component of its player until all are in.
/// Then they are shown to all, in events named "Shown" and its name, with a `player` and an
/// `order`. `resolve` gets them with no actor, so that nothing depends on when they came. It must
/// not reject.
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
    detail::add_sealed(schedule, type_of<Order>(), resolve_values,
                       [check = std::move(check)](Staged& staged, ValueView order) {
                           if (check) {
                               check(staged, order.as<Order>());
                           }
                       });
}

/// Adds the system "turns", and tells `Schedule::game` of it. A winner scores 1 and a loser 0. A
/// draw, or a game that goes on, shares 1 among those who remain.
void add(Schedule& schedule);

}  // namespace takt::turns
