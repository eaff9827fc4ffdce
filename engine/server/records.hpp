// What the store holds of a match. docs/format.md has the tables.

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace takt::detail {

struct Seat {
    std::string name;
    std::string token_hash{};  ///< Empty for a bot.
    std::string bot{};         ///< "random" or "search".
};

/// What never changes.
struct MatchRecord {
    std::int64_t number = 0;
    std::string id;
    std::string model;
    std::int64_t created = 0;  ///< As all times here, in milliseconds since 1970.
    std::vector<Seat> seats;
};

/// Where a match stands.
struct Standing {
    std::int64_t rules = 0;  ///< A digest of how they and their types are declared.
    std::int64_t run = 0;    ///< Of the server that stored it.
    std::int64_t part =
        1;  ///< Of its replay. A new one starts where new rules cannot repeat the old moves.
    std::int64_t part_size = 0;
    bool at_keyframe = true;  ///< That part ends in one.
    bool over = false;
    std::optional<std::int64_t> due{};  ///< When a deadline or a bot next needs it.
};

/// One step of a match: at most one tick, and one receipt.
struct LogEntry {
    std::int64_t number = 0;    ///< Among those of all matches.
    std::int64_t previous = 0;  ///< Of the same match, or 0.
    std::int64_t part = 1;
    std::int64_t tick = 0;
    std::string replay{};  ///< What it adds to that part.
    std::string events{};
    std::int64_t seat = 0;
    std::string action_id{};
    std::string receipt{};
};

/// All of it is stored, or none.
struct Commit {
    std::shared_ptr<const MatchRecord> match;
    bool creates = false;
    std::vector<LogEntry> entries{};
    std::optional<Standing> standing{};
    std::string world{};  ///< With `standing`.
    std::string about{};  ///< Of the rules, if they may be new to the store.
};

}  // namespace takt::detail
