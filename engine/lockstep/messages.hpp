#pragma once

// What peers send each other, as docs/format.md lays it out.

#include <takt/detail/input.hpp>
#include "lockstep/birth_index.hpp"
#include "lockstep/peer_timing.hpp"
#include "rules/plan.hpp"

#include <variant>

namespace takt::detail {

class ValueReader;

inline constexpr std::uint32_t message_version = 3;

inline constexpr std::uint32_t max_players = 1024;

/// How many ticks past the last confirmed tick an input may be.
inline constexpr std::uint64_t max_lead = 100'000;

struct Admission {
    std::uint32_t player;
    std::uint32_t grace;

    friend bool operator==(Admission, Admission) = default;
};

/// One player's input for one tick. Its actions stay encoded until they are run.
struct InputFrame {
    std::string actions;
    std::vector<Admission> admissions;
    bool leaves = false;

    /// No frame from this one on refers to a birth `reach` or more ticks before this frame.
    std::uint64_t reach = 0;

    friend bool operator==(const InputFrame&, const InputFrame&) = default;
};

/// A birth that was still unconfirmed when an action referred to its entity.
struct PredictedBirth {
    std::uint64_t tick = 0;
    RankedBirth ranked;
};

/// An action as its player submitted it, with the handles of that player's predicted world.
struct SentAction {
    std::uint32_t player = 0;
    Entity actor;
    Value action;
    std::vector<PredictedBirth> births;  ///< Each follows the births that it refers to.
    std::uint64_t identity = 0;          ///< A digest of the player and the other fields.
};

/// The next frame and hash that the sender needs from a player. Acknowledges all earlier ones.
struct NextNeeded {
    std::uint32_t player = 0;
    std::uint64_t frame = 0;
    std::uint64_t hash = 0;
    std::uint64_t echo = 0;  ///< See `PeerTiming::echo`.
};

/// One player's inputs for consecutive ticks.
struct InputRun {
    std::uint32_t player = 0;
    std::uint64_t first_frame = 0;
    std::vector<InputFrame> frames{};
};

struct Message {
    std::uint32_t sender = 0;
    std::uint64_t origin = 0;  ///< The tick that the session started after.
    PeerTiming::Heard timing;
    std::uint64_t confirmed = 0;
    std::vector<NextNeeded> wants;
    std::vector<std::uint32_t> dropped;  ///< In ascending order.
    std::vector<InputRun> runs;          ///< The sender's own, and those of dropped players.
    std::uint64_t first_hash = 0;
    std::vector<std::uint64_t> hashes;
};

/// What a spectator needs next from its host.
struct SpectatorRequest {
    std::uint32_t spectator = 0;
    std::uint32_t host = 0;
    std::uint64_t attempt = 0;    ///< Counts its changes of host.
    std::uint64_t next_tick = 0;  ///< 0 if it has no world.
    std::uint64_t save_tick = 0;  ///< Of the save that it has pieces of.
    std::uint64_t next_piece = 0;
};

struct WatchedTick {
    std::string actions;
    std::uint64_t hash = 0;
};

inline constexpr std::size_t save_piece_size = 4096;

/// A host's answer: the ticks from `tick` on or, if `pieces` is not 0, a piece of that tick's save.
struct SpectatorFeed {
    std::uint32_t sender = 0;
    std::uint32_t spectator = 0;
    std::uint64_t attempt = 0;
    std::uint64_t confirmed_tick = 0;
    std::uint64_t tick = 0;
    std::vector<WatchedTick> ticks{};
    std::uint64_t pieces = 0;
    std::uint64_t piece = 0;
    std::string bytes{};
};

/// Empty for a message of another session.
using Transmission = std::variant<std::monostate, Message, SpectatorRequest, SpectatorFeed>;

/// The ticks in which a player takes part.
struct Membership {
    std::uint64_t since = 0;  ///< The first tick for which the player sends a hash.
    std::uint64_t first_frame = 0;
    std::uint64_t last = UINT64_MAX;
};

struct Invitation {
    std::map<std::uint32_t, Membership> seats;
    std::string save;
    std::map<std::uint64_t, BirthIndex>
        births{};  ///< Those that inputs may still refer to, by tick.
    std::vector<std::uint32_t> dropped{};
};

/// Encodes and decodes messages for one set of action types. Malformed input throws `Error`.
class MessageCodec {
public:
    MessageCodec(const Plan& plan, std::uint64_t session);

    void add_action(InputFrame& frame, std::uint32_t player, const Input& input,
                    const std::vector<PredictedBirth>& births) const;
    [[nodiscard]] std::vector<SentAction> read_actions(std::string_view actions) const;

    [[nodiscard]] std::string encode(const Message& message) const;
    [[nodiscard]] std::string encode(const SpectatorRequest& request) const;
    [[nodiscard]] std::string encode(const SpectatorFeed& feed) const;
    [[nodiscard]] Transmission decode(std::string_view bytes) const;

    [[nodiscard]] std::string encode(const Invitation& invitation) const;

    /// Also takes on the invitation's session.
    [[nodiscard]] Invitation decode_invitation(std::string_view bytes);

private:
    [[nodiscard]] Message read_message(ValueReader& in) const;
    [[nodiscard]] InputRun read_run(ValueReader& in) const;
    [[nodiscard]] SpectatorFeed read_feed(ValueReader& in) const;

    std::uint64_t session_;
    std::vector<Type> actions_;  ///< Sorted by name.
    std::uint64_t fingerprint_ = 0;
};

}  // namespace takt::detail
