#include "server/store/write_ahead_log.hpp"

#include "server/tokens.hpp"

#include <filesystem>

namespace takt::frontend {
namespace {

constexpr int pages_before_checkpoint = 16'000;

/// If the disk is full with a log smaller than this, a checkpoint would gain only a few commits.
constexpr std::uintmax_t least_log_to_reclaim = 131'072;

struct Stamp {
    std::int64_t base = 0;
    std::int64_t latest = 0;
};

Stamp stamp_in(SqliteDatabase& database) {
    if (database.number("SELECT count(*) FROM sqlite_schema WHERE name = 'stamp'") == 0) {
        return {};
    }
    Stamp stamp;
    database.query("SELECT base, latest FROM stamp", [&](const Database::Row& row) {
        stamp = {row.number(0), row.number(1)};
    });
    return stamp;
}

/// Whether a log with this stamp can have been written for the database file at `path`. False for a
/// backup, which has never had a log.
template <class ReadStamp>
bool file_matches_log(const std::string& path, const ReadStamp& stamp_of_log) {
    if (!SqliteDatabase{path, SqliteDatabase::Open::file_alone}.is_marked_for_log()) {
        return false;
    }
    const std::int64_t base = stamp_of_log().base;
    if (base == 0) {
        return true;  // The first checkpoint is unfinished, so the file may hold half a stamp.
    }
    SqliteDatabase file{path, SqliteDatabase::Open::file_alone};
    // During a checkpoint, the header may state a size that the file does not have yet.
    file.run_script("PRAGMA writable_schema = ON");
    const std::int64_t found = stamp_in(file).latest;
    // Commits and checkpoints may continue, so `base` is read before the file, and `latest` after.
    return base <= found && found <= stamp_of_log().latest;
}

std::uintmax_t size_or_zero(const std::string& path) {
    std::error_code missing;
    const std::uintmax_t size = std::filesystem::file_size(path, missing);
    return missing ? 0 : size;
}

bool has_own_log(const std::string& path) {
    SqliteDatabase whole{path, SqliteDatabase::Open::existing};
    whole.keep_log_on_close();
    whole.run("BEGIN");  // Keeps a running server's checkpoints from passing this snapshot.
    return file_matches_log(path, [&] { return stamp_in(whole); });
}

}  // namespace

void require_own_log(const std::string& database) {
    if (size_or_zero(database) != 0 && size_or_zero(database + "-wal") != 0 &&
        !has_own_log(database)) {
        throw Error{database + " is not the file that the log " + database +
                    "-wal was written for, as when a backup is copied over it. Nothing has been "
                    "changed: put the right file back, or put the backup in with takt restore"};
    }
}

WriteAheadLog::WriteAheadLog(SqliteDatabase& writer)
    : writer_{writer}, latest_{std::stoll(random_hex(7), nullptr, 16)} {
    writer_.take_over_checkpoints();
    try {
        commit([] {});
    } catch (const Error&) {
        // The matches can still be read, and the first successful commit will write a stamp.
    }
}

WriteAheadLog::~WriteAheadLog() {
    if (is_file_replaced()) {
        writer_.keep_log_on_close();
    }
}

void WriteAheadLog::commit(const std::function<void()>& write) {
    const auto now = std::chrono::steady_clock::now();
    if (now - checked_at_ >= std::chrono::seconds{1}) {
        checked_at_ = now;
        is_file_replaced();
    }
    if (is_replaced_) {
        throw StoreFailure{
            writer_.path() +
            " has been replaced while in use: stop the server, and use takt restore"};
    }
    try {
        try_commit(write);
    } catch (const StoreFailure&) {
        if (size_or_zero(writer_.path() + "-wal") < least_log_to_reclaim ||
            !checkpoint(SqliteDatabase::Checkpoint::wait_and_free_space)) {
            throw;
        }
        try_commit(write);
    }
    if (base_ == 0) {
        checkpoint(SqliteDatabase::Checkpoint::free_space);
    } else if (writer_.log_pages() >= pages_before_checkpoint) {
        checkpoint(SqliteDatabase::Checkpoint::keep_space);
    }
}

void WriteAheadLog::try_commit(const std::function<void()>& write) {
    try {
        writer_.run("BEGIN IMMEDIATE");
        if (committed_ == base_) {
            // The pragma puts the first page in each log, so the stamp is found beside any file.
            writer_.run_script(
                "CREATE TABLE IF NOT EXISTS stamp (base INTEGER NOT NULL, latest INTEGER NOT NULL);"
                "PRAGMA application_id = 0x54414B54");
        }
        const std::int64_t latest = ++latest_;
        writer_.run("REPLACE INTO stamp (rowid, base, latest) VALUES (1, ?, ?)", base_.load(),
                    latest);
        write();
        writer_.reserve_space();
        writer_.run("COMMIT");
        committed_ = latest;
    } catch (...) {
        writer_.roll_back();
        throw;
    }
}

bool WriteAheadLog::checkpoint(SqliteDatabase::Checkpoint how) {
    if (is_file_replaced() || !writer_.checkpoint(how)) {
        return false;
    }
    base_ = committed_;
    return true;
}

bool WriteAheadLog::is_file_replaced() {
    try {
        if (size_or_zero(writer_.path()) == 0 || !file_matches_log(writer_.path(), [&] {
                return Stamp{base_, latest_};
            })) {
            is_replaced_ = true;
        }
    } catch (const std::exception&) {
        // The check can fail for lack of memory or descriptors, or while the file is overwritten.
    }
    return is_replaced_;
}

}  // namespace takt::frontend
