// The only file that calls SQLite.

#include "server/store/sqlite_database.hpp"

#include <sqlite3.h>

namespace takt::frontend {
namespace {

constexpr int milliseconds_to_wait_for_a_lock = 5000;

std::string uri_of_file_alone(const std::string& path) {
    std::string uri = "file://";
    for (const char letter : path) {
        uri += letter == '%'   ? "%25"
               : letter == '?' ? "%3F"
               : letter == '#' ? "%23"
                               : std::string{letter};
    }
    return uri + "?immutable=1";
}

/// The current row of a running statement. The destructor resets the statement.
class SqliteRow final : public Database::Row {
public:
    explicit SqliteRow(sqlite3_stmt* statement) : statement_{statement} {}
    SqliteRow(const SqliteRow&) = delete;
    SqliteRow& operator=(const SqliteRow&) = delete;

    ~SqliteRow() override {
        ::sqlite3_reset(statement_);
        ::sqlite3_clear_bindings(statement_);  // They point to values that are about to go.
    }

    [[nodiscard]] std::optional<std::int64_t> number_or_null(int column) const override {
        if (::sqlite3_column_type(statement_, column) == SQLITE_NULL) {
            return std::nullopt;
        }
        return ::sqlite3_column_int64(statement_, column);
    }

    [[nodiscard]] std::string text(int column) const override {
        const auto* bytes = static_cast<const char*>(::sqlite3_column_blob(statement_, column));
        if (bytes == nullptr) {
            return ::sqlite3_errcode(::sqlite3_db_handle(statement_)) == SQLITE_NOMEM
                       ? throw std::bad_alloc{}
                       : "";
        }
        return {bytes, static_cast<std::size_t>(::sqlite3_column_bytes(statement_, column))};
    }

private:
    sqlite3_stmt* statement_;
};

}  // namespace

SqliteDatabase::SqliteDatabase(std::string path, Open how)
    : path_{std::move(path)}, connection_{nullptr, ::sqlite3_close_v2} {
    const bool alone = how == Open::file_alone;
    const int flags = (alone ? SQLITE_OPEN_READONLY | SQLITE_OPEN_URI : SQLITE_OPEN_READWRITE) |
                      (how == Open::or_create ? SQLITE_OPEN_CREATE : 0) | SQLITE_OPEN_NOMUTEX;
    sqlite3* opened = nullptr;
    const int status = ::sqlite3_open_v2((alone ? uri_of_file_alone(path_) : path_).c_str(),
                                         &opened, flags, nullptr);
    connection_.reset(opened);
    check(status);
    ::sqlite3_busy_timeout(opened, milliseconds_to_wait_for_a_lock);
}

SqliteDatabase::~SqliteDatabase() {
    for (const auto& [sql, statement] : statements_) {
        ::sqlite3_finalize(statement);
    }
}

void SqliteDatabase::check(int status) const {
    if (status == SQLITE_OK) {
        return;
    }
    if (status == SQLITE_NOMEM) {
        throw std::bad_alloc{};
    }
    const std::string text = path_ + ": " + ::sqlite3_errmsg(connection_.get());
    if (status == SQLITE_CORRUPT || status == SQLITE_NOTADB) {
        throw Error{text};
    }
    throw StoreFailure{text};
}

void SqliteDatabase::run_script(const char* sql) {
    check(::sqlite3_exec(connection_.get(), sql, nullptr, nullptr, nullptr));
}

void SqliteDatabase::roll_back() {
    if (::sqlite3_get_autocommit(connection_.get()) == 0) {
        ::sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    }
}

void SqliteDatabase::execute(const char* sql, std::span<const Parameter> values,
                             const Visit& visit) {
    sqlite3_stmt* statement = prepared(sql);
    const SqliteRow row{statement};
    int position = 0;
    for (const Parameter& value : values) {
        bind(statement, ++position, value);
    }
    int status = ::sqlite3_step(statement);
    for (; status == SQLITE_ROW; status = ::sqlite3_step(statement)) {
        visit ? visit(row) : void();
    }
    check(status == SQLITE_DONE ? SQLITE_OK : status);
}

// Reads through SQLite's own file descriptor, because closing a second descriptor would release the
// process's locks on the file.
bool SqliteDatabase::is_marked_for_log() {
    constexpr int offset_of_write_version = 18;
    sqlite3_file* file = nullptr;
    check(::sqlite3_file_control(connection_.get(), "main", SQLITE_FCNTL_FILE_POINTER, &file));
    char version = 0;
    const int status = file->pMethods->xRead(file, &version, 1, offset_of_write_version);
    if (status != SQLITE_OK && status != SQLITE_IOERR_SHORT_READ) {
        throw StoreFailure{path_ + ": " + ::sqlite3_errstr(status)};
    }
    return version == 2;
}

void SqliteDatabase::take_over_checkpoints() {
    const auto note = [](void* pages, sqlite3* /*connection*/, const char* /*name*/, int count) {
        *static_cast<int*>(pages) = count;
        return SQLITE_OK;
    };
    ::sqlite3_wal_hook(connection_.get(), note, &log_pages_);
}

bool SqliteDatabase::checkpoint(Checkpoint how) {
    int pages = 0;
    int copied = 0;
    ::sqlite3_busy_timeout(connection_.get(),
                           how == Checkpoint::free_space ? 0 : milliseconds_to_wait_for_a_lock);
    const int status = ::sqlite3_wal_checkpoint_v2(
        connection_.get(), "main",
        how == Checkpoint::keep_space ? SQLITE_CHECKPOINT_PASSIVE : SQLITE_CHECKPOINT_TRUNCATE,
        &pages, &copied);
    ::sqlite3_busy_timeout(connection_.get(), milliseconds_to_wait_for_a_lock);
    return status == SQLITE_OK && copied == pages;
}

void SqliteDatabase::keep_log_on_close() {
    ::sqlite3_db_config(connection_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
}

// SQLite acts on the size hint only if a chunk size is set.
void SqliteDatabase::reserve_space() {
    int chunk = 65'536;
    page_size_ = page_size_ != 0 ? page_size_ : number("PRAGMA page_size");
    sqlite3_int64 size = number("PRAGMA page_count") * page_size_;
    ::sqlite3_file_control(connection_.get(), "main", SQLITE_FCNTL_CHUNK_SIZE, &chunk);
    if (::sqlite3_file_control(connection_.get(), "main", SQLITE_FCNTL_SIZE_HINT, &size) !=
        SQLITE_OK) {
        throw StoreFailure{path_ + ": the disk has no room for it to grow"};
    }
}

sqlite3_stmt* SqliteDatabase::prepared(const char* sql) {
    sqlite3_stmt*& statement = statements_[sql];
    if (statement == nullptr) {
        check(::sqlite3_prepare_v3(connection_.get(), sql, -1, SQLITE_PREPARE_PERSISTENT,
                                   &statement, nullptr));
    }
    return statement;
}

// A null destructor is SQLITE_STATIC. A null pointer would bind a null, not an empty value.
void SqliteDatabase::bind(sqlite3_stmt* statement, int position, const Parameter& value) {
    const auto start_of = [](std::string_view bytes) { return bytes.empty() ? "" : bytes.data(); };
    if (const auto* number = std::get_if<std::optional<std::int64_t>>(&value)) {
        check(*number ? ::sqlite3_bind_int64(statement, position, **number)
                      : ::sqlite3_bind_null(statement, position));
    } else if (const auto* text = std::get_if<std::string_view>(&value)) {
        check(::sqlite3_bind_text64(statement, position, start_of(*text), text->size(), nullptr,
                                    SQLITE_UTF8));
    } else {
        const std::string_view bytes = std::get<Blob>(value).bytes;
        check(::sqlite3_bind_blob64(statement, position, start_of(bytes), bytes.size(), nullptr));
    }
}

}  // namespace takt::frontend
