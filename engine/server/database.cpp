// The only file that sees SQLite.

#include "server/database.hpp"

#include <sqlite3.h>

namespace takt::detail {

Database::Rows::~Rows() {
    ::sqlite3_reset(statement_);
    ::sqlite3_clear_bindings(statement_);  // They point to values that are about to go.
}

bool Database::Rows::next() {
    const int status = ::sqlite3_step(statement_);
    database_.check(status == SQLITE_ROW || status == SQLITE_DONE ? SQLITE_OK : status);
    return status == SQLITE_ROW;
}

std::int64_t Database::Rows::number(int column) const {
    return ::sqlite3_column_int64(statement_, column);
}

std::string Database::Rows::text(int column) const {
    const auto* bytes = static_cast<const char*>(::sqlite3_column_blob(statement_, column));
    return bytes == nullptr
               ? ""
               : std::string{bytes,
                             static_cast<std::size_t>(::sqlite3_column_bytes(statement_, column))};
}

Database::Database(std::string path)
    : path_{std::move(path)}, connection_{nullptr, ::sqlite3_close_v2} {
    sqlite3* opened = nullptr;
    const int status = ::sqlite3_open_v2(
        path_.c_str(), &opened, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX,
        nullptr);
    connection_.reset(opened);
    check(status);
    ::sqlite3_busy_timeout(opened, 5000);
}

Database::~Database() {
    for (const auto& [sql, statement] : statements_) {
        ::sqlite3_finalize(statement);
    }
}

void Database::check(int status) const {
    if (status == SQLITE_OK) {
        return;
    }
    const std::string text = path_ + ": " + ::sqlite3_errmsg(connection_.get());
    if (status == SQLITE_CORRUPT || status == SQLITE_NOTADB) {
        throw Error{text};
    }
    throw StoreFailure{text};
}

void Database::run_script(const char* sql) {
    check(::sqlite3_exec(connection_.get(), sql, nullptr, nullptr, nullptr));
}

void Database::roll_back() {
    if (::sqlite3_get_autocommit(connection_.get()) == 0) {
        ::sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    }
}

sqlite3_stmt* Database::prepared(const char* sql) {
    sqlite3_stmt*& statement = statements_[sql];
    if (statement == nullptr) {
        check(::sqlite3_prepare_v3(connection_.get(), sql, -1, SQLITE_PREPARE_PERSISTENT,
                                   &statement, nullptr));
    }
    return statement;
}

void Database::bind(sqlite3_stmt* statement, int position, std::int64_t value) {
    check(::sqlite3_bind_int64(statement, position, value));
}

void Database::bind(sqlite3_stmt* statement, int position,
                    const std::optional<std::int64_t>& value) {
    value ? bind(statement, position, *value) : check(::sqlite3_bind_null(statement, position));
}

// A null destructor is SQLITE_STATIC.
void Database::bind(sqlite3_stmt* statement, int position, const std::string& value) {
    check(::sqlite3_bind_text64(statement, position, value.data(), value.size(), nullptr,
                                SQLITE_UTF8));
}

void Database::bind(sqlite3_stmt* statement, int position, Blob value) {
    check(::sqlite3_bind_blob64(statement, position, value.bytes.empty() ? "" : value.bytes.data(),
                                value.bytes.size(), nullptr));
}

}  // namespace takt::detail
