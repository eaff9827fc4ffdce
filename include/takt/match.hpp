#pragma once

#include <takt/model.hpp>

namespace takt {

/// What came of an action or a wait.
struct Played : Receipt {
    /// False if nothing at all happened. Then no tick has been counted, and no time has passed.
    bool ticked = false;
    std::vector<Event> events;
    std::vector<Explanation> failures;
};

/// A simulation that is played one action at a time, each in a tick of its own, on one thread. A
/// viewer is a player, or null for a spectator.
///
///     takt::Match match{connect4().start()};
///     const takt::Entity red = match.players().front();
///     if (match.act(red, Drop{4}).accepted) { send(red, match.view_json(red)); }
class Match {
public:
    /// Any actions that are queued run at once.
    explicit Match(Simulation sim);

    /// The simulation itself, secrets and all, for the host to save, record or reload.
    [[nodiscard]] Simulation& sim() { return sim_; }
    [[nodiscard]] const Simulation& sim() const { return sim_; }
    [[nodiscard]] const World& world() const { return sim_.world(); }

    /// As the rules' `Game` says. A match is also over once its model has ended.
    [[nodiscard]] std::vector<Entity> players() const;
    [[nodiscard]] std::vector<Entity> to_act() const;
    [[nodiscard]] bool is_over() const;
    [[nodiscard]] double score(Entity player) const;

    /// How long it is until the next deadline, if there is one.
    [[nodiscard]] std::optional<Duration> time_left() const;

    /// `elapsed` passes with it. To let a deadline fall first, `wait`.
    template <detail::Described Action>
    Played act(Entity player, const Action& action, Duration elapsed = {}) {
        return act(player, ValueView::of(action), elapsed);
    }
    Played act(Entity player, ValueView action, Duration elapsed = {});

    /// What `act` would give, with nothing changed. It shows draws and secrets, so it is for the
    /// host.
    template <detail::Described Action>
    [[nodiscard]] Played dry_run(Entity player, const Action& action) const {
        return dry_run(player, ValueView::of(action));
    }
    [[nodiscard]] Played dry_run(Entity player, ValueView action) const;

    /// Lets time pass, with a tick at each deadline on the way.
    Played wait(Duration elapsed);

    /// The player's `Game::legal_actions`, and those `Game::candidates` that would be accepted, by
    /// the names of their types.
    [[nodiscard]] std::vector<Value> legal_actions(Entity player) const;

    /// Plays random legal actions until the game is over, nobody can act or `most` have been
    /// played, and gives how many. The first of `to_act` who can act does, and no time passes. It
    /// keeps no receipts and nothing to undo, and lists actions with no secret hidden, so a bot
    /// calls it on a `guess` or a `fork` of its view.
    std::size_t play_out(Rng& rng, std::size_t most = 10'000);

    /// Takes back the player's own last action, up to 100 times. It is refused if another player
    /// has acted or time has passed since, or the action drew a random number or revealed a secret.
    /// While recording, it throws `Error`.
    [[nodiscard]] Receipt undo(Entity player);

    /// What a viewer may know: secret rows are gone, secret fields are at their defaults, the seed
    /// is 0, and agents are off.
    [[nodiscard]] Match view(Entity viewer) const;

    /// That view with another seed, and with secrets that `Game::guess` has made up.
    [[nodiscard]] Match guess(Entity viewer, Seed seed) const;

    /// The view as one line of JSON, in which secret fields are left out.
    [[nodiscard]] std::string view_json(Entity viewer) const;

    /// The same for an event of the last tick, or a receipt's result. Nothing if it is secret.
    [[nodiscard]] std::optional<std::string> event_json(Entity viewer, const Event& event) const;

    /// A match that goes on by itself, with nothing to undo.
    [[nodiscard]] Match fork() const { return Match{sim_.fork()}; }

private:
    struct Move {
        World before;
        Entity player;
        Value action;
        Duration elapsed;
        bool drew;
        std::uint64_t tick;  ///< The one that it ran in.
    };

    /// Null if it does not.
    [[nodiscard]] const char* why_last_move_stands(Entity player) const;

    Simulation sim_;
    std::vector<Move> moves_;
};

/// Picks one of the legal actions, by its position, from the player's view alone.
using Bot = std::function<std::size_t(const Match& view, Entity self, std::span<const Value> legal,
                                      Rng& rng)>;

/// Picks each legal action as often as any other.
Bot random_bot();

/// How hard `search_bot` thinks.
struct SearchOptions {
    std::uint32_t playouts = 1000;  ///< For each choice.

    /// Actions in a playout, after which the score counts as it stands.
    std::uint32_t depth = 200;

    /// Stops early, by the wall clock. Without it, the same draws give the same choice everywhere.
    std::optional<Duration> time_limit{};
};

/// Monte Carlo tree search. Each playout starts from a fresh guess at the secrets.
Bot search_bot(SearchOptions search = {});

/// The bot's action for a player. Empty if there is no legal one.
///
///     takt::Rng rng{seed};
///     match.act(yellow, takt::choose(takt::search_bot(), match, yellow, rng));
Value choose(const Bot& bot, const Match& match, Entity player, Rng& rng);

}  // namespace takt
