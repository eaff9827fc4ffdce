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

namespace display {
struct Scene;
}

/// Tells a visibility predicate who is looking at which row or event.
struct Viewing {
    const Reader& world;
    Entity viewer;  ///< Null for a spectator.
    Entity entity;  ///< The component's entity or the event's actor. Otherwise null.
    ValueView key;  ///< Empty unless the row is in a table.
};

/// A visibility predicate: only its own entity sees a component, and only its actor sees an event.
inline constexpr auto only_own = [](const Viewing& viewing, const auto& /*row*/) {
    return viewing.viewer && viewing.viewer == viewing.entity;
};

/// Emit this event when a rule deliberately shows a secret to some players, as in a peek at a card.
/// The action then cannot be undone, and `playtest` checks that nobody else learns the secret.
///
///     staged.emit(takt::RevealedTo{{player}});
struct RevealedTo {
    std::vector<Entity> viewers;
};
TAKT_DESCRIBE_AS(RevealedTo, "takt.RevealedTo", viewers)

/// Like `RevealedTo` without viewers, so `playtest` can only warn about what spectators learn.
struct Revealed {};
TAKT_DESCRIBE_AS(Revealed, "takt.Revealed")

/// Describes a schedule's rules as a game, for `Match`, bots and the server. `turns::add` declares
/// the players, who is to act, when the game is over, the scores and the deadlines. This handle is
/// valid until its schedule is moved or assigned to.
///
///     schedule.game().secret<Hand>(takt::only_own).candidates<Drop>(open_columns);
class Game {
public:
    /// Returns whether a viewer may see a row or an event.
    using Sees = std::function<bool(const Viewing&, ValueView)>;

    /// Returns a list of players, read from a world.
    using Players = std::function<std::vector<Entity>(const Reader&)>;

    /// Puts an action or an event into words, given a view of the world and the actor.
    using Words = std::function<std::string(const Reader&, Entity, ValueView)>;

    /// Hides a component, resource, table row or event from every viewer for whom `sees` is false:
    /// `bool(const Viewing&, const T&)`. If `sees` is omitted or throws, nobody sees the value.
    /// Anything not declared secret is visible to all.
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

    /// Hides one field, wherever its struct is stored, except in a table's key.
    template <class T, class V>
    Game secret(V T::*field) {
        return secret(type_of<T>(), name_of(field), {});
    }

    template <class T, class V, class F>
    Game secret(V T::*field, F sees) {
        return secret(type_of<T>(), name_of(field), typed<T>(sees));
    }

    /// Declares a secret by run-time type. An empty `field` hides the whole value.
    Game secret(const Type& type, std::string_view field, Sees sees);

    /// Declares that some secrets outlast the game, as folded cards do. A replay holds every
    /// secret, so the server then gives it only to its admin.
    Game secret_replay();

    /// Declares that an event deliberately shows a secret to everybody, as a showdown does. An
    /// action that emits the event counts as a reveal to all.
    template <class Event>
    Game announces() {
        return announces(type_of<Event>());
    }
    Game announces(const Type& event);

    /// Registers a function that lists the actions worth trying, from the player's view:
    /// `std::vector<Action>(const Reader&, Entity player)`. The legal actions are those that the
    /// rules accept. No list is needed for an action that has at most 256 possible values, and only
    /// boolean and enumeration fields.
    template <class Action, class F>
    Game candidates(F list) {
        return candidates(type_of<Action>(), as_values<Action>(std::move(list)));
    }

    /// Registers candidates for a run-time action type.
    Game candidates(const Type& action,
                    std::function<std::vector<Value>(const Reader&, Entity)> list);

    /// Like `candidates`, but `list` must return exactly the actions of that type that the rules
    /// would accept from the player, so they need no trial run. `playtest` checks the list.
    template <class Action, class F>
    Game legal_actions(F list) {
        return legal_actions(type_of<Action>(), as_values<Action>(std::move(list)));
    }

    /// Registers legal actions for a run-time action type.
    Game legal_actions(const Type& action,
                       std::function<std::vector<Value>(const Reader&, Entity)> list);

    /// Adds a callback that fills a view with invented secrets that are consistent with it, using
    /// edits and `Simulation::rng`. Bots search in the resulting worlds.
    Game guess(std::function<void(Simulation& view, Entity viewer)> fill);

    /// Sets how to list the players, in seat order. By default, every named entity is a player.
    Game players(Players list);

    /// Sets how to list the players that the game is waiting for. The default is all players.
    Game to_act(Players list);

    /// Sets the game-over condition. By default, the game is over only when the model has ended.
    Game is_over(std::function<bool(const Reader&)> condition);

    /// Sets how to score a position, finished or not, for a player. Bots maximise the score.
    Game score(std::function<double(const Reader&, Entity)> worth);

    /// Sets how to find the total elapsed time at which the next tick is needed.
    Game next_deadline(std::function<std::optional<Duration>(const Reader&)> due);

    // How the game looks. Each function reads one viewer's view of the world, and none of them is
    // part of the state. See <takt/display.hpp>.

    /// Sets the goal, in a sentence, and the rules, in paragraphs with an empty line between them.
    Game explain(std::string goal, std::string rules);

    /// Sets the words on an action's button: `std::string(const Reader&, Entity player, const
    /// Action&)`.
    template <class Action, class F>
    Game label(F words) {
        return label(type_of<Action>(), typed_words<Action>(std::move(words)));
    }
    Game label(const Type& action, Words words);

    /// Sets the log's sentence for an event or an action: `std::string(const Reader&, Entity actor,
    /// const T&)`. An empty sentence is left out. An action is told from the world before it, and
    /// to every viewer, unless its type is declared `secret`. An event is told from the world after
    /// it.
    template <class T, class F>
    Game narrate(F words) {
        return narrate(type_of<T>(), typed_words<T>(std::move(words)));
    }
    Game narrate(const Type& type, Words words);

    /// Sets the lines to show beside a player, such as "Cash: 300".
    Game show_player(std::function<std::vector<std::string>(const Reader&, Entity player)> facts);

    /// Sets what is on the table. In the world that `scene` reads, the latest action or event of
    /// each type that is narrated and has no secrets is there as a resource.
    Game show_table(std::function<display::Scene(const Reader&, Entity viewer)> scene);

    /// Keeps the rows and events of some types out of what a game shows by default. It hides
    /// nothing from a client: use `secret` for that.
    template <class... T>
    Game bookkeeping() {
        return bookkeeping({type_of<T>()...});
    }
    Game bookkeeping(const std::vector<Type>& types);

private:
    friend class Schedule;

    template <class T, class F>
    static Words typed_words(F words) {
        return [words](const Reader& world, Entity actor, ValueView value) -> std::string {
            return words(world, actor, value.as<T>());
        };
    }

    explicit Game(detail::RuleBook& book) : book_{&book} {}

    using ActionLister = std::function<std::vector<Value>(const Reader&, Entity)>;

    Game add_list(const Type& action, ActionLister list, bool is_exact);

    template <class Action, class F>
    static ActionLister as_values(F list) {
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
