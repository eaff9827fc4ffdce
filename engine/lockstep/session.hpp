#pragma once

#include "lockstep/handle_map.hpp"
#include "lockstep/messages.hpp"

#include <takt/lockstep.hpp>

#include <deque>

namespace takt {

/// One simulation runs only confirmed ticks, and a fork of it runs ahead on predicted inputs.
/// Invariant: the set of players changes only through confirmed frames, so all peers agree on it.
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
    [[nodiscard]] std::vector<std::uint32_t> waiting_for() const;
    [[nodiscard]] const World& world() const {
        return (predicted_ ? *predicted_ : confirmed_).world();
    }
    [[nodiscard]] std::optional<std::string> invitation(std::uint32_t player) const;

    // exchange.cpp
    [[nodiscard]] std::string message() const;
    void receive(std::string_view bytes);
    [[nodiscard]] bool is_delivered() const;

    // desync_replay.cpp
    [[nodiscard]] std::string desync_replay() const;

    [[nodiscard]] Simulation& confirmed() { return confirmed_; }
    [[nodiscard]] std::optional<std::uint64_t> agreed() const { return agreed_; }
    [[nodiscard]] const std::optional<Desync>& desync() const { return desync_; }

private:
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
    [[nodiscard]] bool is_known(std::uint64_t tick) const;
    [[nodiscard]] std::string actions_for(std::uint64_t tick) const;
    const TickReport& run(Simulation& sim, const std::string& actions, detail::InputQueue& ran);
    void catch_up(BirthsByTick& predicted_births);
    void confirm();
    void change_players(std::uint64_t tick);
    void predict();

    // predicted_births.cpp
    [[nodiscard]] std::vector<detail::PredictedBirth> predicted_births_in(
        const detail::Input& input);
    void queue_remapped(detail::SentAction& sent, std::uint64_t tick, detail::InputQueue& queue);
    BirthsByTick take_predicted_births();
    void follow_tracked(BirthsByTick& predicted_births);
    void forget_births();

    // exchange.cpp
    void check(const detail::Message& message) const;
    [[nodiscard]] std::uint64_t next_frame_of(const Player& player) const;
    [[nodiscard]] detail::NextNeeded least_wanted() const;

    /// Whether a player left so long ago that its last hashes and acks are no longer awaited.
    [[nodiscard]] bool is_overdue(const Player& player) const {
        constexpr std::uint64_t patience = 120;
        return player.seat->last <= confirmed_tick() &&
               confirmed_tick() - player.seat->last > patience;
    }

    /// Whether the player has left, and no more of its hashes are awaited.
    [[nodiscard]] bool is_gone(const Player& player) const {
        return player.next_hash > player.seat->last || is_overdue(player);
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
};

}  // namespace takt
