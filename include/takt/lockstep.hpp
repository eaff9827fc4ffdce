#pragma once

#include <takt/simulation.hpp>
#include <takt/tracked.hpp>

namespace takt {

/// One peer's options for a `Lockstep` session. Only `players` must be the same on all peers.
struct LockstepOptions {
    std::uint32_t player = 0;   ///< This peer's number, below 1,024.
    std::uint32_t players = 1;  ///< The session starts with players 0 to `players` - 1.

    /// An action takes effect this many ticks after the next tick, so it has time to reach peers.
    std::uint32_t input_delay = 2;

    /// How many ticks this peer may run past the last confirmed tick, predicting missing inputs.
    std::uint32_t prediction = 0;

    /// If true, a player is predicted to repeat their last input. If false, to do nothing.
    bool predicts_repeats = false;

    /// Called once for each tick, when the tick is confirmed. It must not call the session.
    std::function<void(const TickReport&, const World&)> on_confirmed{};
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

    /// Adds an action to this player's next input. Peers are trusted to name only their own actors.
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
    /// false if this peer must wait for other players, or after a desync.
    bool advance();

    /// Confirms every tick whose inputs are all known, and reruns ticks that were mispredicted.
    void settle();

    /// Returns a message with this player's inputs and hashes that some peer has not acknowledged.
    /// Send one after each `advance`, even if `advance` had to wait.
    [[nodiscard]] std::string message() const;

    /// Processes a peer's message. Throws `Error` and changes nothing if the message is damaged, is
    /// from a peer with other action types or protocol version, or contradicts an earlier message.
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

    /// Returns the other players whose input for the next unconfirmed tick has not arrived.
    [[nodiscard]] std::vector<std::uint32_t> waiting_for() const;

    /// Like `Simulation::record`. Only confirmed ticks are recorded.
    void record(const std::string& path, RecordOptions options = {});
    void stop_recording();

private:
    class Session;

    [[nodiscard]] Session& session() const;

    std::unique_ptr<Session> session_;
};

}  // namespace takt
