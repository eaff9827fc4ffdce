#pragma once

#include <takt/error.hpp>

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>

struct sqlite3;
struct sqlite3_stmt;

namespace takt::detail {

/// SQLite could not do something. The cause may pass, as a lack of descriptors or disk space does.
struct StoreFailure : Error {
    using Error::Error;
};

/// Bytes to store as a BLOB, where a plain string is TEXT.
struct Blob {
    std::string_view bytes;
};

/// One SQLite connection, for one thread at a time. A damaged file throws `Error`, a lack of memory
/// `std::bad_alloc`, and every other failure `StoreFailure`.
class Database {
public:
    enum class Open : std::uint8_t {
        or_create,
        existing,
        file_alone,  ///< Only to read, with no locks, and without its write-ahead log.
    };

    enum class Checkpoint : std::uint8_t {
        keep_space,  ///< The log's file is written over from its start.
        free_space,  ///< The log's file is emptied, unless it is being read.
        wait_and_free_space,
    };

    /// A statement while it runs. It is reset when this goes.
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

    /// The first column of the first row, or 0.
    std::int64_t number(const char* sql);

    /// `sql` is a literal, and is prepared once. The values must outlive the rows.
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

    /// Ends a transaction that has failed, unless SQLite has done so itself.
    void roll_back();

    /// Whether the header on disk says that the file goes with a write-ahead log.
    bool is_marked_for_log();

    /// Stops SQLite's own checkpoints, and keeps `log_pages` up to date.
    void take_over_checkpoints();
    [[nodiscard]] int log_pages() const { return log_pages_; }

    /// Copies the log into the file. Gives whether it has done all that was asked.
    bool checkpoint(Checkpoint how);

    /// Closing the last connection would otherwise make a checkpoint, and delete the log.
    void keep_log_on_close();

    /// Takes the disk space that the file will need once the open transaction is copied into it.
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
    std::int64_t page_size_ = 0;  ///< Once it is known.
};

}  // namespace takt::detail
