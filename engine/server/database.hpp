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

/// One SQLite connection, for one thread at a time. A damaged file throws `Error`, and every other
/// failure `StoreFailure`.
class Database {
public:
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

    explicit Database(std::string path);
    Database(const Database&) = delete;
    Database& operator=(const Database&) = delete;
    ~Database();

    void run_script(const char* sql);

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
};

}  // namespace takt::detail
