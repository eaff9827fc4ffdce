#pragma once

#include "server/database.hpp"

#include <atomic>
#include <chrono>
#include <functional>

namespace takt::detail {

/// Throws `Error`, and changes nothing, if the write-ahead log beside a database was written for
/// another file. SQLite does not check that, and would mix the pages of the two.
void require_own_log(const std::string& database);

/// Commits to a database in WAL mode, and makes its checkpoints.
///
/// Invariant: the file has disk space for all that the log holds, so even a full disk lets the log
/// be emptied.
///
/// Invariant: each commit stores a stamp of two numbers. `latest` starts at random and rises by
/// one, and `base` is what `latest` was at the last checkpoint. So the file alone has a `latest`
/// from the log's `base` to the log's `latest`, and a file from another time or server does not.
class WriteAheadLog {
public:
    /// Only the thread that commits may use `writer`.
    explicit WriteAheadLog(Database& writer);
    WriteAheadLog(const WriteAheadLog&) = delete;
    WriteAheadLog& operator=(const WriteAheadLog&) = delete;
    ~WriteAheadLog();

    /// Runs `write` in one durable transaction. It may be run a second time, if the first found the
    /// disk full.
    void commit(const std::function<void()>& write);

    /// Whether something has been put in the place of the file. Nothing is committed after that.
    /// Any thread may ask.
    bool is_file_replaced();

private:
    void try_commit(const std::function<void()>& write);
    bool checkpoint(Database::Checkpoint how);

    Database& writer_;
    std::atomic<std::int64_t> latest_;
    std::atomic<std::int64_t> base_ = 0;  ///< 0 until the first checkpoint.
    std::atomic<bool> is_replaced_ = false;
    std::int64_t committed_ = 0;  ///< The last `latest_` that is known to be stored.
    std::chrono::steady_clock::time_point checked_at_;
};

}  // namespace takt::detail
