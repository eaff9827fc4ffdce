#pragma once

#include <takt/error.hpp>

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>

struct sqlite3;
struct sqlite3_stmt;

namespace takt::frontend {

/// An SQLite failure that may be temporary, such as a lack of file descriptors or disk space.
struct StoreFailure : Error {
    using Error::Error;
};

/// Bytes to bind as a BLOB. A plain string is bound as TEXT.
struct Blob {
    std::string_view bytes;
};

/// One SQLite connection, for one thread at a time. It throws `Error` for a damaged file,
/// `std::bad_alloc` when out of memory, and `StoreFailure` for every other failure.
class Database {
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

    /// A cursor over a running statement. The destructor resets the statement.
    class Rows {
    public:
        Rows(Database& database, sqlite3_stmt* statement)
            : database_{database}, statement_{statement} {}
        Rows(const Rows&) = delete;
        Rows& operator=(const Rows&) = delete;
        ~Rows();

        bool next();
        [[nodiscard]] std::int64_t number(int column) const;
        [[nodiscard]] std::string text(int column) const;

    private:
        Database& database_;
        sqlite3_stmt* statement_;
    };

    /// `path` is absolute.
    Database(std::string path, Open how);
    Database(const Database&) = delete;
    Database& operator=(const Database&) = delete;
    ~Database();

    [[nodiscard]] const std::string& path() const { return path_; }

    void run_script(const char* sql);

    /// Runs `sql` and returns the first column of the first row, or 0 if there is no row.
    std::int64_t number(const char* sql);

    /// `sql` must be a string literal, and is prepared once. The values must outlive the result.
    template <class... Value>
    Rows query(const char* sql, const Value&... values) {
        sqlite3_stmt* statement = prepared(sql);
        [[maybe_unused]] int position = 0;
        (bind(statement, ++position, values), ...);
        return {*this, statement};
    }

    template <class... Value>
    void run(const char* sql, const Value&... values) {
        query(sql, values...).next();
    }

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
    void bind(sqlite3_stmt* statement, int position, std::int64_t value);
    void bind(sqlite3_stmt* statement, int position, const std::optional<std::int64_t>& value);
    void bind(sqlite3_stmt* statement, int position, const std::string& value);
    void bind(sqlite3_stmt* statement, int position, Blob value);
    void check(int status) const;

    std::string path_;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
    std::map<const char*, sqlite3_stmt*> statements_;
    int log_pages_ = 0;
    std::int64_t page_size_ = 0;  ///< 0 until it is first needed.
};

}  // namespace takt::frontend
