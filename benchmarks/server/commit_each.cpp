#include "commit_each.hpp"

#include <libpq-fe.h>
#include <sqlite3.h>

#include <array>
#include <memory>
#include <stdexcept>

namespace bench {

CommitAction commits_to_sqlite(const std::string& path) {
    sqlite3* opened = nullptr;
    ::sqlite3_open(path.c_str(), &opened);
    const auto run = [database = std::shared_ptr<sqlite3>{opened, ::sqlite3_close}](
                         const std::string& sql) {
        if (::sqlite3_exec(database.get(), sql.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) {
            throw std::runtime_error{::sqlite3_errmsg(database.get())};
        }
    };
    run("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA cache_size = -32000;"
        "CREATE TABLE entries (game, number, entry, UNIQUE (game, number));"
        "CREATE TABLE standings (game INTEGER PRIMARY KEY, world)");
    return [run](std::size_t match, std::size_t number) {
        const std::string game = std::to_string(match);
        run("BEGIN; INSERT INTO entries VALUES (" + game + ", " + std::to_string(number) +
            ", randomblob(200)); REPLACE INTO standings VALUES (" + game +
            ", randomblob(300)); COMMIT");
    };
}

CommitAction commits_to_postgres(const std::string& url) {
    const std::shared_ptr<PGconn> connection{::PQconnectdb(url.c_str()), ::PQfinish};
    const auto check = [connection](PGresult* result) {
        const bool has_failed = ::PQresultStatus(result) != PGRES_COMMAND_OK;
        ::PQclear(result);
        if (has_failed) {
            throw std::runtime_error{::PQerrorMessage(connection.get())};
        }
    };
    check(::PQexec(
        connection.get(),
        "SET search_path = public; CREATE TABLE entries (game bigint, number bigint, entry bytea, "
        "PRIMARY KEY (game, "
        "number));"
        "CREATE TABLE standings (game bigint PRIMARY KEY, world bytea) WITH (fillfactor = 50)"));
    check(
        ::PQprepare(connection.get(), "act",
                    "WITH added AS (INSERT INTO entries VALUES ($1, $2, $3)) INSERT INTO standings "
                    "VALUES ($1, $4) ON CONFLICT (game) DO UPDATE SET world = $4",
                    0, nullptr));
    return [connection, check](std::size_t match, std::size_t number) {
        const std::array texts{std::to_string(match), std::to_string(number), std::string(200, 'e'),
                               std::string(300, 'w')};
        const std::array values{texts[0].c_str(), texts[1].c_str(), texts[2].c_str(),
                                texts[3].c_str()};
        check(::PQexecPrepared(connection.get(), "act", values.size(), values.data(), nullptr,
                               nullptr, 0));
    };
}

}  // namespace bench
