#pragma once

#include <takt/simulation.hpp>
#include <takt/tracked.hpp>

namespace takt {

/// How one peer takes part in a `Lockstep` session. Only `players` must be the same for all.
struct LockstepOptions {
    std::uint32_t player = 0;   ///< This peer's number, below 1,024.
    std::uint32_t players = 1;  ///< The session starts with players 0 up to this.

    /// An action takes effect this many ticks after the next, which gives it time to travel.
    std::uint32_t input_delay = 2;

    /// How many ticks it may run past the last confirmed one, on a guess at the missing inputs.
    std::uint32_t prediction = 0;

    /// The guess: that a player does again what they last did, or else nothing.
    bool predicts_repeats = false;

    /// Called once for each tick, when it is confirmed. It must not call the session.
    std::function<void(const TickReport&, const World&)> on_confirmed{};
};

/// The first tick after which two peers' hashes differ.
struct Desync {
    std::uint64_t tick = 0;
    std::uint32_t player = 0;  ///< The other peer.
    std::uint64_t own_hash = 0;
    std::uint64_t other_hash = 0;
};

/// One peer of a game in which each runs the whole simulation, and only inputs travel. It has no
/// transport: carry each `message` to the other peers' `receive`, in any order, late, twice or
/// sometimes not at all. A tick is confirmed once every player's input for it is known. Its actions
/// go in order of player, and then of submission.
///
///     takt::Lockstep session{std::move(sim), {.player = 1, .players = 2, .prediction = 8}};
///     session.submit(me, Move{1, 0});
///     session.advance();
///     socket.broadcast(session.message());
///     draw(session.world());
class Lockstep {
public:
    /// Every peer must start from the same world. If `sim` is recording, it records confirmed
    /// ticks.
    Lockstep(Simulation sim, LockstepOptions options);

    /// Joins late, from what `invitation` gave. The rules and options come from `sim`, and the
    /// world and the players from the invitation.
    Lockstep(Simulation sim, LockstepOptions options, std::string_view invitation);

    Lockstep(Lockstep&& other) noexcept;
    Lockstep& operator=(Lockstep&& other) noexcept;
    ~Lockstep();

    /// Adds an action to this player's next input. Peers are trusted to name only their own actors.
    /// Each handle in it means the entity that it does in `world()` now, whatever id that gets once
    /// it is confirmed. If its spawn is never confirmed, the handle is stale.
    template <detail::Described Action>
    void submit(Entity actor, const Action& action) {
        submit(actor, ValueView::of(action));
    }
    void submit(Entity actor, ValueView action);

    /// Follows an entity of `world()` through rollbacks, which can give its handle to another.
    [[nodiscard]] Tracked track(Entity entity);

    /// Settles, seals this player's input, and runs one tick of one fixed step. False if it must
    /// wait for other players, or there has been a desync.
    bool advance();

    /// Confirms the ticks that it can, and runs again those that were predicted wrongly.
    void settle();

    /// This player's inputs and hashes that some peer has yet to acknowledge. Send one after each
    /// `advance`, even one that had to wait.
    [[nodiscard]] std::string message() const;

    /// Throws `Error`, having changed nothing, if the message is damaged, is from a peer with other
    /// actions or another version of Takt's messages, or contradicts an earlier one.
    void receive(std::string_view message);

    /// The newest world, which may rest on predictions, and the last that does not.
    [[nodiscard]] const World& world() const;
    [[nodiscard]] const World& confirmed_world() const;

    /// The last tick for which every player's hash has come, and matched. Those of a player who
    /// has left are waited for only for 120 ticks.
    [[nodiscard]] std::optional<std::uint64_t> agreed_tick() const;

    /// Nothing for as long as all hashes have matched.
    [[nodiscard]] const std::optional<Desync>& desync() const;

    /// After a desync, a replay of that tick from this peer's side. Give two peers' to `diff`.
    [[nodiscard]] std::string desync_replay() const;

    /// Lets a new player in, as part of this player's next input. No one waits for theirs until
    /// `grace` ticks after that is confirmed.
    void admit(std::uint32_t player, std::uint32_t grace = 30);

    /// What a player that this peer admitted joins with: a save, and who is playing. Nothing until
    /// the admission is confirmed, or once that player has been heard from.
    [[nodiscard]] std::optional<std::string> invitation(std::uint32_t player) const;

    /// Makes this player's next input their last. Go on until `is_delivered`.
    void leave();

    /// Whether every peer has acknowledged all of this one's inputs and hashes. After `leave` and
    /// the `advance` that seals it, this says that the peer may disconnect.
    [[nodiscard]] bool is_delivered() const;

    /// The other players whose input for the next unconfirmed tick has not come.
    [[nodiscard]] std::vector<std::uint32_t> waiting_for() const;

    /// As for a `Simulation`. Only confirmed ticks are recorded.
    void record(const std::string& path, RecordOptions options = {});
    void stop_recording();

private:
    class Session;

    [[nodiscard]] Session& session() const;

    std::unique_ptr<Session> session_;
};

}  // namespace takt
