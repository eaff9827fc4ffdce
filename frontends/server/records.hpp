// The records that the store keeps for a match. docs/format.md describes the tables.

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace takt::frontend {

struct Seat {
    std::string name;
    std::string token_hash{};  ///< Empty for a bot.
    std::string bot{};         ///< "random" or "search".
};

/// The facts about a match that never change.
struct MatchRecord {
    std::int64_t number = 0;
    std::string id;
    std::string model;
    std::int64_t created = 0;  ///< In milliseconds since 1970, like all times here.
    std::vector<Seat> seats;
};

/// The part of a match's state that changes, other than its world.
struct MatchStatus {
    std::int64_t rules = 0;  ///< A digest of how the rules and their types are declared.
    std::int64_t run = 0;    ///< The `MatchStore::run` of the server that stored it.
    /// The replay's current part. A new part starts when new rules cannot repeat the old moves.
    std::int64_t part = 1;
    std::int64_t part_size = 0;
    bool at_keyframe = true;  ///< The current part ends in a keyframe.
    bool over = false;
    std::optional<std::int64_t> due{};  ///< When the next deadline or bot move is due.
};

/// One step of a match, with at most one tick and one receipt.
struct LogEntry {
    std::int64_t number = 0;    ///< Unique across all matches.
    std::int64_t previous = 0;  ///< The same match's previous entry, or 0.
    std::int64_t part = 1;
    std::int64_t tick = 0;
    std::string replay{};  ///< The bytes that it appends to that part of the replay.
    std::string events{};
    std::int64_t seat = 0;
    std::string action_id{};
    std::string receipt{};
};

/// Changes to one match that are stored atomically.
struct Commit {
    std::shared_ptr<const MatchRecord> match;
    bool creates = false;
    std::vector<LogEntry> entries{};
    std::optional<MatchStatus> status{};
    std::string world{};       ///< The encoded world. Set only with `status`.
    std::string about{};       ///< The rules' description, if the store may lack it.
    bool is_accepted = false;  ///< The last entry's action was accepted. Not stored.
};

}  // namespace takt::frontend
