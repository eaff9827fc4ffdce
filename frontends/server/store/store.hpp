#pragma once

#include "server/store/commit_queue.hpp"
#include "server/store/listing.hpp"

namespace takt::frontend {

/// The matches in the database. Any thread may read, and `writer` writes.
class MatchStore {
public:
    struct Unfinished {
        std::string id;
        std::string model;
        std::int64_t rules;
        std::optional<std::int64_t> due;
    };

    MatchStore(std::unique_ptr<Backend> its_backend, bool pauses_clock);

    /// Returns nullopt if no match has this id.
    std::optional<StoredMatch> find(const std::string& id);

    /// Returns nullopt if the match has been removed.
    std::optional<std::int64_t> version_of(std::int64_t match);

    /// Returns a match's entries after number `after`, up to its entry `last`, oldest first.
    std::vector<EntryOutline> outline(std::int64_t match, std::int64_t after, std::int64_t last);

    /// Returns an entry with only its number, tick, events, receipt, chat message and story.
    LogEntry entry(std::int64_t match, std::int64_t number);
    std::string replay(std::int64_t match, std::int64_t part, std::int64_t last);
    std::string about(std::int64_t rules);

    std::vector<Unfinished> unfinished();

    /// Returns the matches that were due before a time of the match clock.
    std::vector<Unfinished> due_before(std::int64_t time);
    std::vector<std::string> ended_before(std::int64_t time, std::int64_t limit);
    std::vector<MatchRecord> list(const ListQuery& wanted);

    /// Returns the results after place `after`, each with its place.
    std::vector<std::pair<std::int64_t, std::string>> results(std::int64_t after,
                                                              std::int64_t limit);

    /// A random number that identifies this run of the server.
    const std::int64_t run;

    const std::unique_ptr<Backend> backend;
    MatchClock clock;
    CommitQueue writer;

private:
    template <class... Value>
    void query(const char* sql, const Database::Visit& visit, const Value&... values) {
        backend->read([&](Database& database) { database.query(sql, visit, values...); });
    }

    const std::string outline_sql_;
    const std::string replay_sql_;
};

}  // namespace takt::frontend
