#include "server/store.hpp"

#include "server/schema.hpp"
#include "server/tokens.hpp"

namespace takt::frontend {
namespace {

void require_row(Database::Rows& rows) {
    if (!rows.next()) {
        throw Error{"the database lacks a part of the match"};
    }
}

std::optional<std::int64_t> time_in(const Database::Rows& rows, int column) {
    return rows.number(column) == 0 ? std::nullopt : std::optional{rows.number(column)};
}

/// Checks the database's log and format, turns on WAL mode, and creates the tables if it is new.
Database& ready_to_write(Database& writer) {
    require_own_log(writer.path());
    const bool is_new = is_empty(writer);
    if (!is_new) {
        require_known_format(writer);
    }
    // With FULL, a commit waits until the log is on disk, so it also survives a power cut.
    writer.run_script(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA cache_size = -32000");
    if (is_new) {
        create_tables(writer);
    }
    return writer;
}

}  // namespace

MatchStore::MatchStore(const std::string& folder)
    : run{std::stoll(random_hex(7), nullptr, 16)},
      folder_{folder},
      writer_{folder_.database(), Database::Open::existing},
      log_{ready_to_write(writer_)} {
    last_number_ = writer_.number("SELECT max(number) FROM matches");
    last_entry_ = writer_.number("SELECT max(number) FROM entries");
    thread_ = std::thread{[this] { run_writer(); }};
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

void MatchStore::commit(Commit commit, Done done) {
    {
        const std::lock_guard lock{mutex_};
        queue_.push_back({std::move(commit), std::move(done)});
    }
    wake_.notify_one();
}

void MatchStore::run_writer() {
    for (;;) {
        std::unique_lock lock{mutex_};
        wake_.wait(lock, [&] { return stopping_ || !queue_.empty(); });
        const std::vector<Queued> batch = std::exchange(queue_, {});
        lock.unlock();
        if (batch.empty()) {
            return;
        }
        // If the batch fails, each commit is retried alone, so one match cannot fail another.
        const std::exception_ptr failure = try_writing(batch);
        for (const Queued& each : batch) {
            each.done(!failure || batch.size() == 1 ? failure : try_writing({&each, 1}));
        }
    }
}

std::exception_ptr MatchStore::try_writing(std::span<const Queued> batch) {
    try {
        log_.commit([&] {
            for (const Queued& each : batch) {
                write(each.commit);
            }
        });
        ++transactions;
        failed_at = std::chrono::steady_clock::time_point{};
        return {};
    } catch (...) {
        ++failures;
        failed_at = std::chrono::steady_clock::now();
        return std::current_exception();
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
    const std::optional<MatchStatus>& now = commit.status;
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
    database = database ? std::move(database)
                        : std::make_unique<Database>(folder_.database(), Database::Open::existing);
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

std::pair<MatchStatus, std::string> MatchStore::status_and_world(std::int64_t match) {
    return reading([&](Database& database) {
        Database::Rows rows = database.query(
            "SELECT rules, run, part, part_size, at_keyframe, over, due, world FROM standings "
            "WHERE standings.match = ?",
            match);
        require_row(rows);
        return std::pair{MatchStatus{rows.number(0), rows.number(1), rows.number(2), rows.number(3),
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
        std::ranges::sort(found);  // ORDER BY would need a temporary file for a long match.
        return found;
    });
    for (const std::int64_t number : numbers) {
        visit(entry(number));
    }
}

}  // namespace takt::frontend
