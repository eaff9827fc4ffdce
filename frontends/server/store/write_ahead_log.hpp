#pragma once

#include "server/store/sqlite_database.hpp"

#include <atomic>
#include <chrono>
#include <functional>

namespace takt::frontend {

/// Throws `Error`, and changes nothing, if the write-ahead log beside a database was written for
/// another file. SQLite does not check that, and would mix the pages of the two.
void require_own_log(const std::string& database);

/// Runs the transactions and checkpoints of a database in write-ahead log (WAL) mode.
///
/// Invariant: the database file has disk space reserved for everything in the log, so the log can
/// be emptied even on a full disk.
///
/// Invariant: each commit stores a stamp of two numbers. `latest` starts at a random value and
/// rises by one per commit, and `base` is the value of `latest` at the last checkpoint. So the
/// database file, read without the log, has a `latest` between the log's `base` and `latest`. A
/// file from another time or server does not.
class WriteAheadLog {
public:
    /// Only the thread that commits may use `writer`.
    explicit WriteAheadLog(SqliteDatabase& writer);
    WriteAheadLog(const WriteAheadLog&) = delete;
    WriteAheadLog& operator=(const WriteAheadLog&) = delete;
    ~WriteAheadLog();

    /// Runs `write` in one durable transaction. `write` may run a second time, if the first attempt
    /// found the disk full.
    void commit(const std::function<void()>& write);

    /// Whether the database file has been replaced on disk. Nothing is committed after that.
    /// Thread-safe.
    bool is_file_replaced();

private:
    void try_commit(const std::function<void()>& write);
    bool checkpoint(SqliteDatabase::Checkpoint how);

    SqliteDatabase& writer_;
    std::atomic<std::int64_t> latest_;
    std::atomic<std::int64_t> base_ = 0;  ///< 0 until the first checkpoint.
    std::atomic<bool> is_replaced_ = false;
    std::int64_t committed_ = 0;  ///< The last `latest_` that is known to be stored.
    std::chrono::steady_clock::time_point checked_at_;
};

}  // namespace takt::frontend
