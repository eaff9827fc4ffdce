#pragma once

#include "server/store/database.hpp"

#include <map>
#include <memory>

struct sqlite3;
struct sqlite3_stmt;

namespace takt::frontend {

/// A connection to a SQLite file.
class SqliteDatabase final : public Database {
public:
    enum class Open : std::uint8_t {
        or_create,
        existing,
        file_alone,  ///< Read-only, without locks, and ignoring the write-ahead log.
    };

    enum class Checkpoint : std::uint8_t {
        keep_space,  ///< The log file is reused from its start.
        free_space,  ///< The log file is truncated, unless it is being read.
        wait_and_free_space,
    };

    /// `path` is absolute.
    SqliteDatabase(std::string path, Open how);
    ~SqliteDatabase() override;

    [[nodiscard]] const std::string& path() const { return path_; }

    void run_script(const char* sql);

    void execute(const char* sql, std::span<const Parameter> values, const Visit& visit) override;

    /// Rolls back a failed transaction, unless SQLite has already done so.
    void roll_back();

    /// Whether the file's header on disk says that it is in write-ahead log (WAL) mode.
    bool is_marked_for_log();

    /// Disables SQLite's automatic checkpoints, and keeps `log_pages` up to date.
    void take_over_checkpoints();
    [[nodiscard]] int log_pages() const { return log_pages_; }

    /// Copies the write-ahead log into the database file. Returns whether it fully succeeded.
    bool checkpoint(Checkpoint how);

    /// Stops SQLite from checkpointing and deleting the log when the last connection closes.
    void keep_log_on_close();

    /// Preallocates the disk space that the file will need to checkpoint the open transaction.
    void reserve_space();

private:
    sqlite3_stmt* prepared(const char* sql);
    void bind(sqlite3_stmt* statement, int position, const Parameter& value);
    void check(int status) const;

    std::string path_;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
    std::map<const char*, sqlite3_stmt*> statements_;
    int log_pages_ = 0;
    std::int64_t page_size_ = 0;  ///< 0 until it is first needed.
};

}  // namespace takt::frontend
