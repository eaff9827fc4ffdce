// The records that the store keeps for a match. docs/format.md describes the tables.
//
// Times are milliseconds since 1970. A time "by the match clock" leaves out the pauses of
// `MatchClock`.

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace takt::frontend {

struct Seat {
    /// These numbers are stored.
    enum class Holder : std::uint8_t {
        nobody,
        invited,  ///< Kept for the player of this seat in the match that this is a rematch of.
        person,
        bot,
    };

    std::string name;
    Holder holder = Holder::person;
    std::string token_hash{};  ///< Empty if no token is good for the seat.
    std::string bot{};         ///< "random" or "search". It may be standing in for a person.
    std::string player{};      ///< The name that its holder joined with.
    std::string subject{};     ///< The login that the seat belongs to.

    std::string key_hash{};  ///< Of the token that it was joined with, even once that is replaced.

    [[nodiscard]] bool is_taken() const { return holder >= Holder::person; }
};

/// These numbers are stored.
enum class MatchState : std::uint8_t { open, playing, over };

/// The facts about a match that no move changes, except the last.
struct MatchRecord {
    std::int64_t number = 0;
    std::string id;
    std::string model;
    std::int64_t created = 0;
    std::vector<Seat> seats;

    std::int64_t revision = 0;  ///< Grows with each change to this record.
    std::string owner_hash{};
    std::string owner_subject{};
    bool is_open = false;  ///< Its players come by joining, so its owner never held their tokens.
    bool is_private = false;
    bool has_secret_replay = false;
    std::string parameters{};               ///< A JSON object of those that are not secret.
    std::optional<std::int64_t> started{};  ///< By the match clock.
    std::optional<std::int64_t> ended{};
    std::int64_t takeover_after = 0;  ///< How long the game waits for a person. 0 is for ever.
    std::string takeover_bot{};
    std::string rematch{};
    std::string rematch_of{};

    [[nodiscard]] MatchState state() const {
        return ended ? MatchState::over : started ? MatchState::playing : MatchState::open;
    }
};

/// The section that an unfinished replay ends with. These numbers are stored.
enum class ReplayEnd : std::uint8_t { other, keyframe, tick };

/// The part of a match's state that each tick changes, other than its world.
struct MatchStatus {
    std::int64_t rules = 0;  ///< A digest of how the rules and their types are declared.
    std::int64_t run = 0;    ///< The `MatchStore::run` of the server that stored it.
    /// The replay's current part. A new part starts when new rules cannot repeat the old moves.
    std::int64_t part = 1;
    std::int64_t part_size = 0;
    ReplayEnd part_end = ReplayEnd::keyframe;
    bool over = false;

    std::string recent{};  ///< `Match::recent`

    // These two are by the match clock.
    std::optional<std::int64_t> due{};  ///< When the next deadline, bot move or takeover is due.
    std::int64_t waiting_since = 0;     ///< When a player last acted, or the turn last passed.
};

/// One step of a match: a chat message, or at most one tick and one receipt.
struct LogEntry {
    std::int64_t number = 0;    ///< Above that of the previous entry.
    std::int64_t previous = 0;  ///< The same match's previous entry, or 0.
    std::int64_t part = 1;
    std::int64_t tick = 0;
    std::string replay{};  ///< The bytes that it appends to that part of the replay.
    std::string events{};
    std::int64_t seat = 0;
    std::string action_id{};
    std::string receipt{};
    std::string chat{};
    std::string story{};  ///< The tick's sentences, packed like its events.
};

/// A `LogEntry` without its contents.
struct EntryOutline {
    std::int64_t number = 0;
    std::int64_t tick = 0;
    std::int64_t seat = 0;
    std::string action_id;
    bool has_events = false;  ///< Or a story.
    bool has_receipt = false;
    bool is_chat = false;
};

/// A match as of one commit, without its entries.
struct StoredMatch {
    std::shared_ptr<const MatchRecord> record;
    MatchStatus status{};
    std::int64_t version = 0;  ///< The number of commits.
    std::int64_t last = 0;     ///< The number of the last entry.
    std::string world{};
};

/// Changes to one match that are stored atomically.
struct Commit {
    enum class Kind : std::uint8_t { changes, creates, removes };

    Kind kind = Kind::changes;
    std::shared_ptr<const MatchRecord> match{};
    bool revises = false;  ///< `match` is a new revision.
    std::vector<LogEntry> entries{};
    std::optional<MatchStatus> status{};
    std::string world{};                      ///< The encoded world. Set only with `status`.
    std::string about{};                      ///< The rules' description, if the store may lack it.
    std::string result{};                     ///< An item for the feed of results.
    std::shared_ptr<const Commit> rematch{};  ///< The creation of another match.

    /// The commit is refused unless the stored match still has this version.
    std::int64_t follows = 0;
    std::int64_t last = 0;  ///< The number of the match's last entry after this commit.
};

}  // namespace takt::frontend
