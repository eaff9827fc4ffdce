#pragma once

#include "server/store/database.hpp"
#include "server/store/records.hpp"

namespace takt::frontend {

/// All that differs between keeping matches in SQLite and in PostgreSQL. Thread-safe, except that
/// one thread runs the transactions.
class Backend {
public:
    /// Tells a server what happens to a database that it shares. These must not throw.
    struct Watcher {
        std::function<void(const std::string& match)> on_change;
        std::function<void()> on_missed_changes;
        std::function<void(const std::string&)> warn;
    };

    Backend() = default;
    Backend(const Backend&) = delete;
    Backend& operator=(const Backend&) = delete;
    virtual ~Backend() = default;

    /// Whether other servers may change the matches too.
    [[nodiscard]] virtual bool is_shared() const = 0;

    /// Runs `use` on a connection that no other thread is using.
    virtual void read(const std::function<void(Database&)>& use) = 0;

    /// Runs `write` in one durable transaction. `write` may run twice, if the first try failed.
    virtual void transaction(const std::function<void(Database&)>& write) = 0;

    /// Starts a transaction's work by removing the commits whose match another server has changed,
    /// or is changing. No other server can change the remaining matches until the transaction ends.
    /// The other servers are told of them when it does.
    virtual void claim(std::vector<const Commit*>& commits) = 0;

    /// Makes other transactions that call this wait until this transaction has ended.
    virtual void lock_common_rows() = 0;

    virtual std::int64_t new_match_number() = 0;
    virtual std::int64_t entry_number_after(std::int64_t previous) = 0;

    /// Returns an SQL condition that holds for the entries of match ?1 that are above number ?2 and
    /// up to its entry ?3.
    [[nodiscard]] virtual std::string entries_between() const = 0;

    /// Returns why the database cannot be used now, or an empty string.
    virtual std::string trouble() = 0;

    /// `watcher` is called on a thread of its own until `stop_watching`.
    virtual void watch(Watcher watcher) = 0;
    virtual void stop_watching() = 0;
};

/// Both create the tables if necessary, and throw `Error` if the database cannot be used.
std::unique_ptr<Backend> open_sqlite(const std::string& folder);
std::unique_ptr<Backend> open_postgres(const std::string& url);

}  // namespace takt::frontend
