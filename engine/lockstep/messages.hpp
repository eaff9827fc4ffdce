#pragma once

// What peers send each other, as docs/format.md lays it out.

#include <takt/detail/input.hpp>
#include "lockstep/cohort.hpp"
#include "rules/plan.hpp"

namespace takt::detail {

inline constexpr std::uint32_t message_version = 2;

inline constexpr std::uint32_t max_players = 1024;

/// How far past the last confirmed tick an input may be for.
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

    /// Neither this input nor a later one names a birth that is this many ticks before it, or more.
    std::uint64_t reach = 0;

    friend bool operator==(const InputFrame&, const InputFrame&) = default;
};

/// A birth that was not confirmed when an action named it.
struct Foreseen {
    std::uint64_t tick = 0;
    Sighting sighting;
};

/// An action as its player submitted it, with the handles of that player's predicted world.
struct SentAction {
    Entity actor;
    Value action;
    std::vector<Foreseen> births;  ///< Each comes after those that it names itself.
    std::uint64_t identity = 0;    ///< A digest of the rest, and of the player.
};

/// The next frame and hash that the sender wants from a player. It has all before them.
struct Wants {
    std::uint32_t player = 0;
    std::uint64_t frame = 0;
    std::uint64_t hash = 0;
};

struct Message {
    std::uint32_t sender = 0;
    std::uint64_t origin = 0;  ///< The tick that the session started after.
    std::vector<Wants> wants;
    std::uint64_t first_frame = 0;
    std::vector<InputFrame> frames;
    std::uint64_t first_hash = 0;
    std::vector<std::uint64_t> hashes;
};

/// The ticks in which a player takes part.
struct Tenure {
    std::uint64_t since = 0;  ///< Its first hash is of this tick.
    std::uint64_t first_frame = 0;
    std::uint64_t last = UINT64_MAX;
};

struct Invitation {
    std::map<std::uint32_t, Tenure> seats;
    std::string save;
    std::map<std::uint64_t, Cohort> births{};  ///< By tick, those that inputs may still name.
};

/// Encodes and decodes for one set of action types. Decoding throws `Error` for any fault.
class Wire {
public:
    explicit Wire(const Plan& plan);

    void add_action(InputFrame& frame, std::uint32_t player, const Input& input,
                    const std::vector<Foreseen>& births) const;
    [[nodiscard]] std::vector<SentAction> read_actions(std::string_view actions) const;

    [[nodiscard]] std::string encode(const Message& message) const;
    [[nodiscard]] Message decode(std::string_view bytes) const;

    [[nodiscard]] std::string encode(const Invitation& invitation) const;
    [[nodiscard]] Invitation decode_invitation(std::string_view bytes) const;

private:
    std::vector<Type> actions_;  ///< By name.
    std::uint64_t fingerprint_ = 0;
};

}  // namespace takt::detail
