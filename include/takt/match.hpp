#pragma once

#include <takt/model.hpp>

namespace takt {

/// The outcome of `Match::act` or `Match::wait`.
struct PlayResult : Receipt {
    /// False if nothing happened at all: no tick was counted, and no time passed.
    bool ticked = false;
    std::vector<Event> events;
    std::vector<Explanation> failures;
};

/// Another name for `PlayResult`.
using Played = PlayResult;

/// A part of `Match::view_json` that differs between two worlds.
struct ViewChange {
    std::string path;    ///< A JSON Pointer into the view, with the earlier changes applied.
    std::string before;  ///< The part's JSON. Empty if the part is added.
    std::string after;   ///< Empty if the part is removed.
};

/// A simulation that is played one action per tick, on one thread. A `viewer` argument is a player,
/// or null for a spectator.
///
///     takt::Match match{connect4().start()};
///     const takt::Entity red = match.players().front();
///     if (match.act(red, Drop{4}).accepted) { send(red, match.view_json(red)); }
class Match {
public:
    /// Any actions already queued in `sim` run immediately.
    explicit Match(Simulation sim);

    /// Returns the simulation itself, including secrets, for the host to save, record or reload.
    [[nodiscard]] Simulation& sim() { return sim_; }
    [[nodiscard]] const Simulation& sim() const { return sim_; }
    [[nodiscard]] const World& world() const { return sim_.world(); }

    /// These call the functions set on the rules' `Game`. A match is also over once its model ends.
    [[nodiscard]] std::vector<Entity> players() const;
    [[nodiscard]] std::vector<Entity> to_act() const;
    [[nodiscard]] bool is_over() const;
    [[nodiscard]] double score(Entity player) const;

    /// Return whether the rules' `Game` declares the players, and whether it declares any secret.
    [[nodiscard]] bool has_players() const;
    [[nodiscard]] bool has_secrets() const;

    /// Returns whether the rules declare `Game::secret_replay`.
    [[nodiscard]] bool has_secret_replay() const;

    /// Returns the time until the next deadline, if there is one.
    [[nodiscard]] std::optional<Duration> time_left() const;

    /// Plays an action in a tick of length `elapsed`. To let a deadline pass first, call `wait`.
    template <detail::Described Action>
    PlayResult act(Entity player, const Action& action, Duration elapsed = {}) {
        return act(player, ValueView::of(action), elapsed);
    }
    PlayResult act(Entity player, ValueView action, Duration elapsed = {});

    /// Returns what `act` would return, but changes nothing. The result exposes random draws and
    /// secrets, so it is for the host only.
    template <detail::Described Action>
    [[nodiscard]] PlayResult dry_run(Entity player, const Action& action) const {
        return dry_run(player, ValueView::of(action));
    }
    [[nodiscard]] PlayResult dry_run(Entity player, ValueView action) const;

    /// Lets time pass, running a tick at each deadline on the way.
    PlayResult wait(Duration elapsed);

    /// Returns the player's `Game::legal_actions`, and those `Game::candidates` that would be
    /// accepted, sorted by type name.
    [[nodiscard]] std::vector<Value> legal_actions(Entity player) const;

    /// Plays random legal actions until the game is over, nobody can act or `most` have been
    /// played, and returns their number. The first player in `to_act` who can act plays, and no
    /// time passes. No receipts or undo history are kept. Actions are listed with no secret hidden,
    /// so a bot should call this on a `guess` or a `fork` of its view.
    std::size_t play_out(Rng& rng, std::size_t most = 10'000);

    /// Undoes the player's own last action, up to 100 times in a row. Refused if another player has
    /// acted or time has passed since, or if the action drew a random number or revealed a secret.
    /// Throws `Error` while recording.
    [[nodiscard]] Receipt undo(Entity player);

    /// Returns the match as `viewer` may know it: secret rows are removed, secret fields have their
    /// default values, the seed is 0, and agents are disabled.
    [[nodiscard]] Match view(Entity viewer) const;

    /// Returns the rows of `view(viewer)`, without the cost of a simulation.
    [[nodiscard]] World view_world(Entity viewer) const;

    /// Returns `view(viewer)` with another seed, and with secrets invented by `Game::guess`.
    [[nodiscard]] Match guess(Entity viewer, Seed seed) const;

    /// Returns the viewer's view as one line of JSON, without the secret fields.
    [[nodiscard]] std::string view_json(Entity viewer) const;

    /// Returns the resources, entities and table rows in which `view_json` differs from the view of
    /// an `earlier` world under the same rules. The pages that the two worlds share are skipped,
    /// unless their type has secrets.
    [[nodiscard]] std::vector<ViewChange> view_changes(const World& earlier, Entity viewer) const;

    /// Like `view_json`, for an event of the last tick or a receipt's result. Nullopt if secret.
    [[nodiscard]] std::optional<std::string> event_json(Entity viewer, const Event& event) const;

    /// Returns an independent copy of the match, with no undo history.
    [[nodiscard]] Match fork() const;

    /// The latest actions and events that `Game::show_table` reads, as bytes. They are no part of
    /// the world, so a host that stores the world stores these too.
    [[nodiscard]] const std::string& recent() const { return recent_; }
    void set_recent(std::string_view bytes) { recent_ = bytes; }

    /// Adds an accepted action, which may be empty, and events of a tick that ran elsewhere.
    void note_recent(ValueView action, std::span<const Event> events);

private:
    struct Move {
        World before;
        Entity player;
        Value action;
        Duration elapsed;
        bool drew;
        std::uint64_t tick;  ///< The tick that the move ran in.
        std::string recent;  ///< As it was before the move.
    };

    /// Returns why the player cannot undo the last move, or null if they can.
    [[nodiscard]] const char* why_cannot_undo(Entity player) const;

    Simulation sim_;
    std::vector<Move> moves_;
    std::string recent_;
};

/// Chooses an action using only the player's view, and returns its index in `legal`.
using Bot = std::function<std::size_t(const Match& view, Entity self, std::span<const Value> legal,
                                      Rng& rng)>;

/// Returns a bot that picks uniformly among the legal actions.
Bot random_bot();

/// Limits on the work of `search_bot`.
struct SearchOptions {
    std::uint32_t playouts = 1000;  ///< The number of playouts per decision.

    /// The most actions in a playout. The position is then scored as it stands.
    std::uint32_t depth = 200;

    /// A wall-clock limit. Without one, the same draws lead to the same choice on every machine.
    std::optional<Duration> time_limit{};
};

/// Returns a Monte Carlo tree search bot. Each playout starts from a fresh guess at the secrets.
Bot search_bot(SearchOptions search = {});

/// Returns the action that the bot picks for `player`, or an empty value if no action is legal.
///
///     takt::Rng rng{seed};
///     match.act(yellow, takt::choose(takt::search_bot(), match, yellow, rng));
Value choose(const Bot& bot, const Match& match, Entity player, Rng& rng);

}  // namespace takt
