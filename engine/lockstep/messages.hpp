#pragma once

// What peers send each other, as docs/format.md lays it out.

#include <takt/detail/input.hpp>
#include "lockstep/birth_index.hpp"
#include "rules/plan.hpp"

namespace takt::detail {

inline constexpr std::uint32_t message_version = 2;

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
};

struct Message {
    std::uint32_t sender = 0;
    std::uint64_t origin = 0;  ///< The tick that the session started after.
    std::vector<NextNeeded> wants;
    std::uint64_t first_frame = 0;
    std::vector<InputFrame> frames;
    std::uint64_t first_hash = 0;
    std::vector<std::uint64_t> hashes;
};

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
};

/// Encodes and decodes messages for one set of action types. Malformed input throws `Error`.
class MessageCodec {
public:
    explicit MessageCodec(const Plan& plan);

    void add_action(InputFrame& frame, std::uint32_t player, const Input& input,
                    const std::vector<PredictedBirth>& births) const;
    [[nodiscard]] std::vector<SentAction> read_actions(std::string_view actions) const;

    [[nodiscard]] std::string encode(const Message& message) const;
    [[nodiscard]] Message decode(std::string_view bytes) const;

    [[nodiscard]] std::string encode(const Invitation& invitation) const;
    [[nodiscard]] Invitation decode_invitation(std::string_view bytes) const;

private:
    std::vector<Type> actions_;  ///< Sorted by name.
    std::uint64_t fingerprint_ = 0;
};

}  // namespace takt::detail
