#include "server/store.hpp"

#include "server/tokens.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <filesystem>

namespace takt::detail {
namespace {

constexpr std::int64_t takt_application = 0x54414B54;
constexpr std::int64_t schema_version = 1;

// A commit writes whole pages, so the entries of all matches go at the end of one table. Each names
// the one before it, as an index by match would cost every action another page.
const char* const schema = R"(
BEGIN;
CREATE TABLE matches (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, model TEXT NOT NULL,
    created INTEGER NOT NULL);
CREATE TABLE seats (match INTEGER, seat INTEGER, name TEXT NOT NULL, token_hash BLOB NOT NULL,
    bot TEXT NOT NULL, PRIMARY KEY (match, seat)) WITHOUT ROWID;
CREATE TABLE standings (match INTEGER PRIMARY KEY, last INTEGER NOT NULL, rules INTEGER NOT NULL,
    run INTEGER NOT NULL, part INTEGER NOT NULL, part_size INTEGER NOT NULL,
    at_keyframe INTEGER NOT NULL, over INTEGER NOT NULL, due INTEGER, world BLOB NOT NULL);
CREATE TABLE entries (number INTEGER PRIMARY KEY, previous INTEGER NOT NULL, match INTEGER NOT NULL,
    part INTEGER NOT NULL, tick INTEGER NOT NULL, seat INTEGER NOT NULL, action_id TEXT NOT NULL,
    receipt TEXT NOT NULL, events BLOB NOT NULL, replay BLOB NOT NULL);
CREATE TABLE rules (digest INTEGER PRIMARY KEY, about BLOB NOT NULL);
PRAGMA application_id = 0x54414B54;
PRAGMA user_version = 1;
COMMIT;
)";

// The folder holds seeds and secrets, so a new one is its owner's alone.
Descriptor lock_folder(const std::string& folder) {
    std::error_code failed;
    if (std::filesystem::create_directories(folder, failed)) {
        ::chmod(folder.c_str(), S_IRWXU);
        Descriptor::open(folder + "/..", O_RDONLY, folder + "/..").finish();
    } else if (failed) {
        throw Error{folder + ": cannot make the folder: " + failed.message()};
    }
    Descriptor lock = Descriptor::open(folder + "/lock", O_RDWR | O_CREAT, folder + "/lock");
    if (!lock.try_lock()) {
        throw Error{folder + " is in use by another server"};
    }
    return lock;
}

std::int64_t number_of(Database& database, const char* sql) {
    Database::Rows rows = database.query(sql);
    return rows.next() ? rows.number(0) : 0;
}

void require_row(Database::Rows& rows) {
    if (!rows.next()) {
        throw Error{"the database lacks a part of the match"};
    }
}

std::optional<std::int64_t> time_in(const Database::Rows& rows, int column) {
    return rows.number(column) == 0 ? std::nullopt : std::optional{rows.number(column)};
}

}  // namespace

MatchStore::MatchStore(const std::string& folder)
    : run{std::stoll(random_hex(7), nullptr, 16)},
      path_{std::filesystem::absolute(folder + "/matches.db").lexically_normal()},
      lock_{lock_folder(folder)},
      writer_{path_} {
    open_tables();
    last_number_ = number_of(writer_, "SELECT max(number) FROM matches");
    last_entry_ = number_of(writer_, "SELECT max(number) FROM entries");
    thread_ = std::thread{[this] { write_on(); }};
}

void MatchStore::stop() {
    {
        const std::lock_guard lock{mutex_};
        stopping_ = true;
    }
    wake_.notify_one();
    if (thread_.joinable()) {
        thread_.join();
    }
}

void MatchStore::open_tables() {
    const bool is_new = number_of(writer_, "SELECT count(*) FROM sqlite_schema") == 0;
    if (!is_new && number_of(writer_, "PRAGMA application_id") != takt_application) {
        throw Error{path_ + " is not a database of Takt's"};
    }
    if (const std::int64_t version = number_of(writer_, "PRAGMA user_version");
        version > schema_version) {
        throw Error{path_ + " is of version " + std::to_string(version) +
                    ", and needs a later Takt"};
    }
    // With FULL, a commit waits until the log is on disk, so it outlives a power cut too.
    writer_.run_script(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA cache_size = -32000;"
        "PRAGMA wal_autocheckpoint = 16000");
    if (is_new) {
        writer_.run_script(schema);
    }
}

void MatchStore::commit(Commit commit, Done done) {
    {
        const std::lock_guard lock{mutex_};
        queue_.push_back({std::move(commit), std::move(done)});
    }
    wake_.notify_one();
}

void MatchStore::write_on() {
    for (;;) {
        std::unique_lock lock{mutex_};
        wake_.wait(lock, [&] { return stopping_ || !queue_.empty(); });
        const std::vector<Queued> batch = std::exchange(queue_, {});
        lock.unlock();
        if (batch.empty()) {
            return;
        }
        // If they fail together, each is tried alone, so that one match cannot fail another.
        const std::string error = try_writing(batch);
        for (const Queued& each : batch) {
            each.done(error.empty() || batch.size() == 1 ? error : try_writing({&each, 1}));
        }
    }
}

std::string MatchStore::try_writing(std::span<const Queued> batch) {
    try {
        writer_.run("BEGIN IMMEDIATE");
        for (const Queued& each : batch) {
            write(each.commit);
        }
        writer_.run("COMMIT");
        ++transactions;
        failed_at = std::chrono::steady_clock::time_point{};
        return {};
    } catch (const std::exception& error) {
        writer_.roll_back();
        ++failures;
        failed_at = std::chrono::steady_clock::now();
        return error.what();
    }
}

void MatchStore::write(const Commit& commit) {
    const MatchRecord& match = *commit.match;
    if (commit.creates) {
        writer_.run("INSERT INTO matches VALUES (?, ?, ?, ?)", match.number, match.id, match.model,
                    match.created);
        std::int64_t number = 0;
        for (const Seat& seat : match.seats) {
            writer_.run("INSERT INTO seats VALUES (?, ?, ?, ?, ?)", match.number, number++,
                        seat.name, Blob{seat.token_hash}, seat.bot);
        }
    }
    for (const LogEntry& entry : commit.entries) {
        writer_.run("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", entry.number,
                    entry.previous, match.number, entry.part, entry.tick, entry.seat,
                    entry.action_id, entry.receipt, Blob{entry.events}, Blob{entry.replay});
    }
    const std::int64_t last = commit.entries.back().number;
    const std::optional<Standing>& now = commit.standing;
    if (!now) {
        return writer_.run("UPDATE standings SET last = ? WHERE standings.match = ?", last,
                           match.number);
    }
    writer_.run(
        commit.creates
            ? "INSERT INTO standings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
            : "UPDATE standings SET last = ?2, rules = ?3, run = ?4, part = ?5, part_size = ?6, "
              "at_keyframe = ?7, over = ?8, due = ?9, world = ?10 WHERE standings.match = ?1",
        match.number, last, now->rules, run, now->part, now->part_size,
        std::int64_t{now->at_keyframe}, std::int64_t{now->over}, now->due, Blob{commit.world});
    if (!commit.about.empty()) {
        writer_.run("INSERT OR IGNORE INTO rules VALUES (?, ?)", now->rules, Blob{commit.about});
    }
}

template <class Read>
auto MatchStore::reading(const Read& read) {
    std::unique_lock lock{readers_mutex_};
    std::unique_ptr<Database> database;
    if (!readers_.empty()) {
        database = std::move(readers_.back());
        readers_.pop_back();
    }
    lock.unlock();
    database = database ? std::move(database) : std::make_unique<Database>(path_);
    auto result = read(*database);
    lock.lock();
    readers_.push_back(std::move(database));
    return result;
}

std::shared_ptr<const MatchRecord> MatchStore::find(const std::string& id) {
    return reading([&](Database& database) {
        std::shared_ptr<MatchRecord> match;
        Database::Rows rows = database.query(
            "SELECT number, model, created, name, token_hash, bot FROM matches JOIN seats ON "
            "seats.match = number "
            "WHERE id = ? ORDER BY seat",
            id);
        while (rows.next()) {
            match = match ? match
                          : std::make_shared<MatchRecord>(
                                MatchRecord{rows.number(0), id, rows.text(1), rows.number(2), {}});
            match->seats.push_back({rows.text(3), rows.text(4), rows.text(5)});
        }
        return match;
    });
}

std::vector<MatchStore::Unfinished> MatchStore::unfinished() {
    return reading([](Database& database) {
        std::vector<Unfinished> found;
        Database::Rows rows = database.query(
            "SELECT id, model, rules, due FROM standings JOIN matches ON standings.match = number "
            "WHERE NOT over");
        while (rows.next()) {
            found.push_back({rows.text(0), rows.text(1), rows.number(2), time_in(rows, 3)});
        }
        return found;
    });
}

std::pair<Standing, std::string> MatchStore::standing_and_world(std::int64_t match) {
    return reading([&](Database& database) {
        Database::Rows rows = database.query(
            "SELECT rules, run, part, part_size, at_keyframe, over, due, world FROM standings "
            "WHERE standings.match = ?",
            match);
        require_row(rows);
        return std::pair{Standing{rows.number(0), rows.number(1), rows.number(2), rows.number(3),
                                  rows.number(4) != 0, rows.number(5) != 0, time_in(rows, 6)},
                         rows.text(7)};
    });
}

std::string MatchStore::about(std::int64_t rules) {
    return reading([&](Database& database) {
        Database::Rows rows = database.query("SELECT about FROM rules WHERE digest = ?", rules);
        require_row(rows);
        return rows.text(0);
    });
}

std::string MatchStore::replay(std::int64_t match, std::int64_t part) {
    std::string bytes;
    visit_entries(match,
                  [&](const LogEntry& entry) { bytes += entry.part == part ? entry.replay : ""; });
    return bytes;
}

LogEntry MatchStore::entry(std::int64_t number) {
    return reading([&](Database& database) {
        Database::Rows rows = database.query(
            "SELECT number, previous, part, tick, replay, events, seat, action_id, receipt FROM "
            "entries WHERE number = ?",
            number);
        require_row(rows);
        return LogEntry{rows.number(0), rows.number(1), rows.number(2),
                        rows.number(3), rows.text(4),   rows.text(5),
                        rows.number(6), rows.text(7),   rows.text(8)};
    });
}

void MatchStore::visit_entries(std::int64_t match,
                               const std::function<void(const LogEntry&)>& visit) {
    const std::vector<std::int64_t> numbers = reading([&](Database& database) {
        Database::Rows rows = database.query(
            "WITH RECURSIVE chain (link) AS (SELECT last FROM standings WHERE standings.match = ? "
            "UNION ALL "
            "SELECT previous FROM chain JOIN entries ON number = link WHERE previous BETWEEN 1 AND "
            "link - 1) "
            "SELECT link FROM chain",
            match);
        std::vector<std::int64_t> found;
        while (rows.next()) {
            found.push_back(rows.number(0));
        }
        std::ranges::sort(found);  // SQLite would need a temporary file for a long match.
        return found;
    });
    for (const std::int64_t number : numbers) {
        visit(entry(number));
    }
}

}  // namespace takt::detail
