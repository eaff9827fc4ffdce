#pragma once

#include <takt/reader.hpp>
#include <takt/stage.hpp>

#include <functional>
#include <optional>

namespace takt {

class Schedule;
class Simulation;

namespace detail {
class RuleBook;
}

/// Who is looking at what.
struct Viewing {
    const Reader& world;
    Entity viewer;  ///< Null for a spectator.
    Entity entity;  ///< Whose component it is, or the actor behind an event. Else null.
    ValueView key;  ///< Empty unless the row is in a table.
};

/// Shows a component to its own entity, and an event to its own actor.
inline constexpr auto only_own = [](const Viewing& viewing, const auto& /*row*/) {
    return viewing.viewer && viewing.viewer == viewing.entity;
};

/// Emit this where a rule is meant to tell some players a secret, as a peek does. The action cannot
/// be undone, and `playtest` checks that it tells nobody else.
///
///     staged.emit(takt::RevealedTo{{player}});
struct RevealedTo {
    std::vector<Entity> viewers;
};
TAKT_DESCRIBE_AS(RevealedTo, "takt.RevealedTo", viewers)

/// The same with no audience, so `playtest` can only warn of what spectators are told.
struct Revealed {};
TAKT_DESCRIBE_AS(Revealed, "takt.Revealed")

/// Tells a `Match`, its bots and the server what they need to know of some rules. `turns::add` says
/// who plays, who is to act, when it is over, the scores and the deadlines. Good for as long as its
/// schedule is not moved or copied over.
///
///     schedule.game().secret<Hand>(takt::only_own).candidates<Drop>(open_columns);
class Game {
public:
    /// Whether a viewer may see a row or an event.
    using Sees = std::function<bool(const Viewing&, ValueView)>;

    /// Picks some players from a world.
    using Players = std::function<std::vector<Entity>(const Reader&)>;

    /// Hides a component, resource, table's row or event from all but those for whom `sees` holds:
    /// `bool(const Viewing&, const T&)`. Without it, or if it throws, nobody sees it. All else is
    /// visible to all.
    template <class T>
    Game secret() {
        return secret(type_of<T>(), {}, {});
    }

    template <class T, class F>
    Game secret(F sees) {
        if constexpr (detail::TableType<T>) {
            return secret(type_of<T>(), {}, typed<typename T::Mapped>(sees));
        } else {
            return secret(type_of<T>(), {}, typed<T>(sees));
        }
    }

    /// The same for one field, wherever its struct is held, bar a table's key.
    template <class T, class V>
    Game secret(V T::*field) {
        return secret(type_of<T>(), name_of(field), {});
    }

    template <class T, class V, class F>
    Game secret(V T::*field, F sees) {
        return secret(type_of<T>(), name_of(field), typed<T>(sees));
    }

    /// Through a run-time type. An empty `field` is the whole.
    Game secret(const Type& type, std::string_view field, Sees sees);

    /// Says that an event is meant to tell everybody a secret, as a showdown does. An action that
    /// sends it is a reveal to all.
    template <class Event>
    Game announces() {
        return announces(type_of<Event>());
    }
    Game announces(const Type& event);

    /// Lists the actions worth trying: `std::vector<Action>(const Reader&, Entity player)`. Those
    /// that the rules accept are the legal ones. It reads the player's view. An action with at most
    /// 256 values, whose fields are all booleans and enumerations, needs no list.
    template <class Action, class F>
    Game candidates(F list) {
        return candidates(type_of<Action>(), as_values<Action>(std::move(list)));
    }

    /// The same through a run-time type.
    Game candidates(const Type& action,
                    std::function<std::vector<Value>(const Reader&, Entity)> list);

    /// As `candidates`, for a list of exactly the actions of that type that the rules would accept
    /// from that player, which are then not tried. `playtest` checks that it is so.
    template <class Action, class F>
    Game legal_actions(F list) {
        return legal_actions(type_of<Action>(), as_values<Action>(std::move(list)));
    }

    /// The same through a run-time type.
    Game legal_actions(const Type& action,
                       std::function<std::vector<Value>(const Reader&, Entity)> list);

    /// Adds a step that makes up secrets which fit a view, by edits and with `Simulation::rng`.
    /// Bots search in such worlds.
    Game guess(std::function<void(Simulation& view, Entity viewer)> fill);

    /// The players, in the order of their seats. By default, every entity that has a name.
    Game players(Players list);

    /// Those whom the game waits for. By default, all.
    Game to_act(Players list);

    /// When nobody can act any more. By default, only when the model has ended.
    Game is_over(std::function<bool(const Reader&)> condition);

    /// What a position is worth to a player, finished or not. Bots seek the most.
    Game score(std::function<double(const Reader&, Entity)> worth);

    /// The total elapsed time at which a tick is next needed.
    Game next_deadline(std::function<std::optional<Duration>(const Reader&)> due);

private:
    friend class Schedule;

    explicit Game(detail::RuleBook& book) : book_{&book} {}

    using Lister = std::function<std::vector<Value>(const Reader&, Entity)>;

    Game add_list(const Type& action, Lister list, bool is_exact);

    template <class Action, class F>
    static Lister as_values(F list) {
        return [list](const Reader& world, Entity player) {
            auto&& actions = list(world, player);
            std::vector<Value> values;
            if constexpr (requires { actions.size(); }) {
                values.reserve(actions.size());
            }
            for (const Action& action : actions) {
                values.emplace_back(ValueView::of(action));
            }
            return values;
        };
    }

    template <class T, class F>
    static Sees typed(F sees) {
        return [sees](const Viewing& viewing, ValueView row) { return sees(viewing, row.as<T>()); };
    }

    template <class T, class V>
    static std::string_view name_of(V T::*field) {
        return detail::field_at(detail::info_of<T>(), detail::offset_of<T>(field)).name;
    }

    detail::RuleBook* book_;
};

}  // namespace takt
