#include <takt/server.hpp>

#include "server/store/data_folder.hpp"
#include "server/store/sqlite_schema.hpp"
#include "server/store/write_ahead_log.hpp"

#include <takt/platform.hpp>

namespace takt {
namespace {

using frontend::database_in;
using frontend::DataFolder;
using frontend::require_own_log;
using frontend::SqliteDatabase;

namespace fs = std::filesystem;

void require_apart(const std::string& file, const std::string& database) {
    std::error_code ignored;
    for (const std::string& own : {database, database + "-wal", database + "-shm",
                                   fs::path{database}.replace_filename("lock").string()}) {
        if (platform::resolved(file) == own || fs::equivalent(file, own, ignored)) {
            throw Error{file +
                        " is one of the server's own files: keep a backup under another name"};
        }
    }
}

std::unique_ptr<SqliteDatabase> open_source(const std::string& path) {
    if (std::error_code ignored; !fs::is_regular_file(path, ignored)) {
        throw Error{path + ": there is no such file"};
    }
    require_own_log(path);
    auto source = std::make_unique<SqliteDatabase>(path, SqliteDatabase::Open::existing);
    require_known_format(*source);
    return source;
}

/// Copies `source` into `copy`, checks the copy, and returns its number of matches. VACUUM INTO
/// reads one snapshot, so a running server's commits neither wait for it nor restart it.
std::int64_t copy_database(SqliteDatabase& source, const platform::FileReplacement& copy) {
    // Only the owner may read the copy, because it holds seeds and secrets.
    std::error_code ignored;
    fs::permissions(copy.path(), fs::perms::owner_read | fs::perms::owner_write, ignored);
    try {
        source.run("VACUUM INTO ?", copy.path());
    } catch (const Error& error) {
        throw Error{std::string{error.what()} + ", while copying it to " + copy.file().name()};
    }
    copy.file().sync();
    SqliteDatabase result{copy.path(), SqliteDatabase::Open::file_alone};
    result.query("PRAGMA integrity_check(1)", [&](const frontend::Database::Row& row) {
        if (row.text(0) != "ok") {
            throw Error{source.path() + " is damaged: " + row.text(0)};
        }
    });
    return result.number("SELECT count(*) FROM matches");
}

void keep_under(const std::string& path, const std::string& other) {
    std::error_code failed;
    if (!fs::exists(path, failed)) {
        return;
    }
    fs::create_hard_link(path, other, failed);
    if (failed && !fs::copy_file(path, other, failed)) {
        throw Error{path + ": cannot keep it as " + other + ": " + failed.message()};
    }
}

/// Keeps a non-empty database and its log under a second name. Returns that name, or "".
std::string keep_earlier(const std::string& database) {
    for (int number = 1; fs::file_size(database) != 0; ++number) {
        std::string kept =
            fs::path{database}.replace_filename("replaced-" + std::to_string(number) + ".db");
        if (!fs::exists(kept) && !fs::exists(kept + "-wal")) {
            keep_under(database, kept);
            keep_under(database + "-wal", kept + "-wal");
            return kept;
        }
    }
    return {};
}

}  // namespace

std::int64_t back_up_matches(const std::string& folder, const std::string& file) {
    const std::string database = database_in(folder);
    require_apart(file, database);
    const std::unique_ptr<SqliteDatabase> source = open_source(database);
    platform::FileReplacement copy{file};
    const std::int64_t matches = copy_database(*source, copy);
    copy.put_in_place();
    return matches;
}

// After a crash between the last two steps, a server detects that the log belongs to another file.
RestoredMatches restore_matches(const std::string& file, const std::string& folder) {
    require_apart(file, database_in(folder));
    const std::unique_ptr<SqliteDatabase> source = open_source(platform::resolved(file));
    const DataFolder place{folder};
    platform::FileReplacement copy{place.database()};
    RestoredMatches restored{copy_database(*source, copy), keep_earlier(place.database())};
    copy.put_in_place();
    for (const char* ending : {"-wal", "-shm", "-journal"}) {
        fs::remove(place.database() + ending);
    }
    return restored;
}

}  // namespace takt
