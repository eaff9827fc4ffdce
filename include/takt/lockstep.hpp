#pragma once

#include <takt/simulation.hpp>
#include <takt/tracked.hpp>

namespace takt {

/// An event of a tick that may yet be rolled back. Play its sound when it `is_new`, and stop the
/// sound with the same `id` if it is withdrawn.
struct Effect {
    /// A predicted effect is told of once more, as confirmed or as withdrawn.
    enum class State : std::uint8_t { predicted, confirmed, withdrawn };

    std::uint64_t id = 0;
    std::uint64_t tick = 0;
    State state = State::predicted;
    bool is_new = false;  ///< True exactly once for each id: it is predicted, or nobody foresaw it.
    Event event;
};

/// One peer's options for a `Lockstep` session. `players`, `session` and `allows` must be the same
/// on all peers. No callback may call the session.
struct LockstepOptions {
    std::uint32_t player = 0;   ///< This peer's number, below 1,024.
    std::uint32_t players = 1;  ///< The session starts with players 0 to `players` - 1.

    /// An action takes effect this many ticks after the next tick, so it has time to reach peers.
    std::uint32_t input_delay = 2;

    /// How many ticks this peer may run past the last confirmed tick, predicting missing inputs.
    std::uint32_t prediction = 0;

    /// If true, a player is predicted to repeat their last input. If false, to do nothing.
    bool predicts_repeats = false;

    /// Called once for each tick, when the tick is confirmed.
    std::function<void(const TickReport&, const World&)> on_confirmed{};

    /// Tells this session from earlier ones between the same peers, whose messages are ignored.
    std::uint64_t session = 0;

    /// Called by `advance` and `settle` for the events of predicted and confirmed ticks.
    std::function<void(const Effect&)> on_effect{};

    /// Decides whether `player` may submit an action, given the world before its tick. Every peer
    /// skips an action that it refuses, so it must be as deterministic as a rule. `on_confirmed`
    /// gets a rejected receipt for that action.
    std::function<bool(std::uint32_t player, Entity actor, ValueView action, const World&)>
        allows{};

    /// The time for `PeerStatus`, which never affects a result. By default, a steady clock.
    std::function<Duration()> clock{};
};

/// What is known of another player and of the link to it.
struct PeerStatus {
    std::uint32_t player = 0;
    Duration round_trip{};      ///< Smoothed, and including the time until `receive` is called.
    Duration silence{};         ///< Since its last new message, or since it was first expected.
    double loss = 0;            ///< The share of its last 250 or so messages that never came.
    double ticks_ahead = 0;     ///< How far this peer runs ahead of it. Negative if behind.
    std::uint64_t refused = 0;  ///< Its confirmed actions that `allows` refused.
};

/// A rollback's depth is the number of ticks from the first wrong prediction to the newest tick.
struct Rollbacks {
    std::uint64_t count = 0;
    std::uint32_t last_depth = 0;
    std::uint32_t deepest = 0;
};

/// A message for one spectator.
struct SpectatorMessage {
    std::uint32_t spectator = 0;
    std::string bytes;
};

/// The first tick after which two peers' hashes differ.
struct Desync {
    std::uint64_t tick = 0;
    std::uint32_t player = 0;  ///< The other peer.
    std::uint64_t own_hash = 0;
    std::uint64_t other_hash = 0;
};

/// One peer of a game in which every peer runs the whole simulation, and only inputs are sent. You
/// provide the transport: pass each `message` to the other peers' `receive`. Messages may be
/// reordered, late, duplicated or sometimes lost. A tick is confirmed once every player's input for
/// it is known. A tick's actions are ordered by player, and then by submission.
///
///     takt::Lockstep session{std::move(sim), {.player = 1, .players = 2, .prediction = 8}};
///     session.submit(me, Move{1, 0});
///     session.advance();
///     socket.broadcast(session.message());
///     draw(session.world());
class Lockstep {
public:
    /// Every peer must start from the same world. If `sim` is recording, only confirmed ticks are
    /// recorded.
    Lockstep(Simulation sim, LockstepOptions options);

    /// Joins a running session, using the result of another peer's `invitation`. The rules and
    /// options come from `sim`, and the world and the players from the invitation.
    Lockstep(Simulation sim, LockstepOptions options, std::string_view invitation);

    Lockstep(Lockstep&& other) noexcept;
    Lockstep& operator=(Lockstep&& other) noexcept;
    ~Lockstep();

    /// Adds an action to this player's next input. Only `allows` stops it naming any actor.
    /// A handle in the action keeps referring to its entity in the current `world()`, even if that
    /// entity's id changes on confirmation. If the spawn is never confirmed, the handle is stale.
    template <detail::Described Action>
    void submit(Entity actor, const Action& action) {
        submit(actor, ValueView::of(action));
    }
    void submit(Entity actor, ValueView action);

    /// Tracks an entity of `world()` across rollbacks, which can reassign its handle.
    [[nodiscard]] Tracked track(Entity entity);

    /// Calls `settle`, finalises this player's input, and runs one tick of one fixed step. Returns
    /// false if this peer must wait for other players, after a desync, and once it `is_dropped`.
    bool advance();

    /// Confirms every tick whose inputs are all known, and reruns ticks that were mispredicted.
    void settle();

    /// Returns a message with this player's inputs and hashes that some peer has not acknowledged.
    /// Send one after each `advance`, even if `advance` had to wait.
    [[nodiscard]] std::string message() const;

    /// Processes a peer's message. Throws `Error` and changes nothing if the message is damaged, is
    /// from a peer with other action types or protocol version, or contradicts an earlier message.
    /// A message of another session is ignored.
    void receive(std::string_view message);

    /// Return the newest world, which may depend on predictions, and the last confirmed world.
    [[nodiscard]] const World& world() const;
    [[nodiscard]] const World& confirmed_world() const;

    /// Returns the last tick for which every player's hash has arrived and matched. The hashes of a
    /// player who has left are awaited for only 120 ticks.
    [[nodiscard]] std::optional<std::uint64_t> agreed_tick() const;

    /// Returns the first desync, or nullopt while all hashes have matched.
    [[nodiscard]] const std::optional<Desync>& desync() const;

    /// After a desync, returns this peer's replay of that tick. Pass two peers' replays to `diff`.
    [[nodiscard]] std::string desync_replay() const;

    /// Admits a new player, as part of this player's next input. No peer waits for the new player's
    /// input until `grace` ticks after the admission is confirmed.
    void admit(std::uint32_t player, std::uint32_t grace = 30);

    /// Returns what a player admitted by this peer needs to join: a save and the list of players.
    /// Returns nullopt until the admission is confirmed, and once that player has been heard from.
    [[nodiscard]] std::optional<std::string> invitation(std::uint32_t player) const;

    /// Makes this player's next input their last. Keep exchanging messages until `is_delivered`.
    void leave();

    /// Returns whether every peer has acknowledged all of this peer's inputs and hashes. After
    /// `leave` and the `advance` that finalises the last input, true means it is safe to
    /// disconnect.
    [[nodiscard]] bool is_delivered() const;

    /// Goes on without a player who has vanished. The others hear of it and drop the player too.
    /// All then agree on its last input, which is the last that any of them has. Keep advancing and
    /// exchanging messages meanwhile. Dropping a player twice does nothing.
    void drop(std::uint32_t player);

    /// Returns whether the others have gone on without this peer. It can come back only by being
    /// admitted under a new number.
    [[nodiscard]] bool is_dropped() const;

    /// Returns the players, this one included, who have neither left nor been dropped.
    [[nodiscard]] std::vector<std::uint32_t> players() const;

    /// Returns the status of each of the other `players`.
    [[nodiscard]] std::vector<PeerStatus> peers() const;

    /// Returns for how many frames this peer should call `settle` in place of `advance`, so that
    /// the slowest peer catches up. Ask again in each frame.
    [[nodiscard]] std::uint32_t ticks_to_wait() const;

    [[nodiscard]] const Rollbacks& rollbacks() const;

    /// Returns a message for each `Spectator` whose messages name this player as its host. Send
    /// them after each `advance`.
    [[nodiscard]] std::vector<SpectatorMessage> spectator_messages() const;

    /// Returns the other players whose input for the next unconfirmed tick has not arrived. In
    /// place of a dropped player, it has those who have yet to say what they heard from that one.
    [[nodiscard]] std::vector<std::uint32_t> waiting_for() const;

    /// Like `Simulation::record`. Only confirmed ticks are recorded.
    void record(const std::string& path, RecordOptions options = {});
    void record(std::ostream& out, RecordOptions options = {});
    void stop_recording();

private:
    class Session;

    [[nodiscard]] Session& session() const;

    std::unique_ptr<Session> session_;
};

struct SpectatorOptions {
    std::uint32_t spectator = 0;  ///< A number that no other spectator of the session has.
    std::uint32_t host = 0;       ///< The player who sends it the game.
    std::uint64_t session = 0;
};

/// Follows the confirmed ticks of a `Lockstep` session, from any time on. Nobody waits for it. Pass
/// each `message` to its host, and the host's `spectator_messages` to `receive`. If it is given the
/// players' own messages too, it turns to another player when its host is gone.
///
///     takt::Spectator spectator{takt::Simulation{rules}, {.spectator = 7, .host = 0}};
///     while (spectator.ticks_behind() > 3 && spectator.advance() != nullptr) {}
///     draw(spectator.world());
class Spectator {
public:
    /// The rules come from `sim`, and the world from the host.
    Spectator(Simulation sim, const SpectatorOptions& options);
    Spectator(Spectator&& other) noexcept;
    Spectator& operator=(Spectator&& other) noexcept;
    ~Spectator();

    /// These work as in `Lockstep`.
    [[nodiscard]] std::string message() const;
    void receive(std::string_view message);

    /// Runs the next tick and returns its report. Returns null if it has not come, or after a
    /// desync.
    const TickReport* advance();

    /// Returns whether the host's world has come. Until then, `world` is not the session's.
    [[nodiscard]] bool has_world() const;
    [[nodiscard]] const World& world() const;

    /// Returns how many more ticks the host is known to have confirmed.
    [[nodiscard]] std::uint64_t ticks_behind() const;
    [[nodiscard]] const std::optional<Desync>& desync() const;

private:
    struct State;

    [[nodiscard]] State& state() const;

    std::unique_ptr<State> state_;
};

}  // namespace takt
