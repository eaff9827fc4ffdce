#pragma once

#include "lockstep/effects.hpp"
#include "lockstep/refusals.hpp"
#include "lockstep/spectators.hpp"

#include <takt/lockstep.hpp>

#include <deque>

namespace takt {

/// One simulation runs only confirmed ticks, and a fork of it runs ahead on predicted inputs.
/// Invariant: the set of players changes only through confirmed frames, and through drops that are
/// settled as dropping.cpp describes, so all peers agree on it.
class Lockstep::Session {
public:
    Session(Simulation sim, LockstepOptions options, std::optional<std::string_view> invitation);

    // session.cpp
    void submit(Entity actor, ValueView action);
    Tracked track(Entity entity) { return tracked_.add(entity); }
    void admit(std::uint32_t player, std::uint32_t grace);
    void leave() { open_frame().leaves = true; }
    bool advance();
    void settle();
    [[nodiscard]] const World& world() const {
        return (predicted_ ? *predicted_ : confirmed_).world();
    }
    [[nodiscard]] std::optional<std::string> invitation(std::uint32_t player) const;

    // exchange.cpp
    [[nodiscard]] std::string message() const;
    void receive(std::string_view bytes);
    [[nodiscard]] bool is_delivered() const;
    [[nodiscard]] std::vector<SpectatorMessage> spectator_messages() const;

    // status.cpp
    [[nodiscard]] std::vector<std::uint32_t> players() const;
    [[nodiscard]] std::vector<PeerStatus> peers() const;
    [[nodiscard]] std::uint32_t ticks_to_wait() const;
    [[nodiscard]] std::vector<std::uint32_t> waiting_for() const;

    // dropping.cpp
    void drop(std::uint32_t number);

    // desync_replay.cpp
    [[nodiscard]] std::string desync_replay() const;

    [[nodiscard]] Simulation& confirmed() { return confirmed_; }
    [[nodiscard]] std::optional<std::uint64_t> agreed() const { return agreed_; }
    [[nodiscard]] const std::optional<Desync>& desync() const { return desync_; }
    [[nodiscard]] bool is_dropped() const { return is_dropped_; }
    [[nodiscard]] const Rollbacks& rollbacks() const { return rollbacks_; }

private:
    /// What a peer has said since it last dropped a player.
    struct DropReport {
        std::size_t dropped = 0;  ///< How many it has dropped, all of whom this peer has too.
        std::uint64_t confirmed = 0;
        std::map<std::uint32_t, std::uint64_t> next_frames{};  ///< What it lacks of each of them.
    };

    /// The state of a local or remote player. Its messages may arrive before it is admitted.
    struct Player {
        std::optional<detail::Membership> seat;
        std::map<std::uint64_t, detail::InputFrame> frames;
        std::map<std::uint64_t, std::uint64_t> hashes;  ///< Not compared yet.
        std::uint64_t next_hash = 0;                    ///< All earlier hashes have been compared.
        std::string last_actions;                       ///< From its last confirmed frame.
        detail::NextNeeded wants;                       ///< What it needs next from this peer.
        std::string invitation;
        std::uint64_t names_after = 0;  ///< Its inputs refer only to births after this tick.
        std::uint64_t confirmed = 0;    ///< It has all inputs up to this tick.
        bool is_dropped = false;
        DropReport report;
        detail::PeerTiming timing;
        Duration seated_at{};
        std::uint64_t refused = 0;
    };

    /// A confirmed tick. It is kept until every peer has agreed on the next tick's hash.
    struct ConfirmedTick {
        World after;
        std::uint64_t hash;
        detail::InputQueue actions;
    };

    /// A tick without births may have no entry.
    using BirthsByTick = std::map<std::uint64_t, detail::BirthIndex>;

    // session.cpp
    detail::InputFrame& open_frame();
    [[nodiscard]] std::uint64_t confirmed_tick() const { return confirmed_.world().tick(); }
    [[nodiscard]] static bool plays(const Player& player, std::uint64_t tick);
    [[nodiscard]] Duration clock() const { return options_.clock() - started_at_; }
    void note_time(Duration now);
    bool can_confirm();
    bool run_next();
    [[nodiscard]] std::string actions_for(std::uint64_t tick) const;
    const TickReport& run(Simulation& sim, const std::string& actions, detail::InputQueue& ran,
                          std::vector<detail::RefusedAction>& refused);
    void catch_up(BirthsByTick& predicted_births);
    void confirm();
    void change_players(std::uint64_t tick);
    void predict();

    // predicted_births.cpp
    [[nodiscard]] std::vector<detail::PredictedBirth> predicted_births_in(
        const detail::Input& input);
    void remap(detail::SentAction& sent, std::uint64_t tick);
    BirthsByTick take_predicted_births();
    void follow_rollback(BirthsByTick& predicted_births);
    void forget_births();

    // exchange.cpp
    void check(const detail::Message& message) const;
    [[nodiscard]] std::uint64_t next_frame_of(const Player& player) const;
    [[nodiscard]] detail::NextNeeded least_wanted() const;
    [[nodiscard]] detail::InputRun inputs_from(std::uint32_t number, std::uint64_t first) const;
    void take(detail::Message& message);

    // dropping.cpp
    void stop_listening_to(std::uint32_t number);
    [[nodiscard]] bool takes_part(const Player& player) const;
    void hear_of_drops(const detail::Message& message, Player& sender);
    void hear_from_dropped(const detail::Message& message);
    [[nodiscard]] bool owes_report(const Player& peer) const;
    void settle_drops();
    [[nodiscard]] std::vector<detail::InputRun> inputs_to_pass_on() const;
    void take_passed_on(detail::InputRun& run);

    /// Whether a player's hashes and acks are no longer awaited: it is dropped, or left long ago.
    [[nodiscard]] bool is_out(const Player& player) const {
        constexpr std::uint64_t patience = 120;
        return player.is_dropped || (player.seat->last <= confirmed_tick() &&
                                     confirmed_tick() - player.seat->last > patience);
    }

    /// Whether the player has left, and no more of its hashes are awaited.
    [[nodiscard]] bool is_gone(const Player& player) const {
        return player.next_hash > player.seat->last || is_out(player);
    }

    void compare_hashes();
    void forget_settled();

    Simulation confirmed_;
    LockstepOptions options_;
    detail::MessageCodec codec_;
    std::map<std::uint32_t, Player> players_;
    std::optional<Simulation> predicted_;
    std::deque<std::string> predicted_actions_;  ///< The actions of each predicted tick.
    std::map<std::uint64_t, ConfirmedTick> past_;
    BirthsByTick births_;  ///< For predicted ticks, and confirmed ticks that inputs may refer to.
    detail::TrackedHandles tracked_;
    std::uint64_t names_after_ = 0;   ///< The last confirmed tick when `open_` was opened.
    detail::InputQueue start_queue_;  ///< Submitted before the session, for its first tick.
    detail::InputFrame open_;
    std::uint64_t origin_ = UINT64_MAX;  ///< The tick that the session started after.
    std::uint64_t start_ = 0;            ///< The tick that this peer started after.
    std::uint64_t sealed_ = 0;           ///< The tick of this player's last frame.
    bool has_left_ = false;
    std::optional<std::uint64_t> agreed_;
    std::optional<Desync> desync_;
    std::vector<std::uint32_t> dropped_;  ///< In ascending order.
    bool is_dropped_ = false;
    detail::Effects effects_{options_.on_effect};
    detail::Spectators spectators_;
    Rollbacks rollbacks_;

    // A message depends only on what has happened, so asking for it twice gives the same bytes.
    Duration started_at_{};
    Duration now_{};  ///< When the session last settled, or heard something new.
    mutable std::uint64_t sequence_ = 0;
    mutable bool has_news_ = true;
};

}  // namespace takt
