// Copies a SQLite database to PostgreSQL, table by table.

#include <takt/server.hpp>

#include "server/store/backend.hpp"
#include "server/store/data_folder.hpp"
#include "server/store/postgres_schema.hpp"

#include <takt/text.hpp>

#include <deque>

namespace takt {
namespace frontend {
namespace {

/// Both kinds of database have the same columns in the same order, so PostgreSQL's catalogue says
/// how to read each one.
void copy_table(Database& source, PostgresDatabase& target, const std::string& table,
                std::deque<std::string>& statements) {
    std::vector<std::string> types;
    std::vector<std::string> places;
    target.query(
        "SELECT atttypid::regtype::text FROM pg_attribute WHERE attrelid = ?1::text::regclass "
        "AND attnum > 0 ORDER BY attnum",
        [&](const Database::Row& row) {
            types.push_back(row.text(0));
            places.push_back('?' + std::to_string(types.size()));
        },
        table);
    const std::string& select = statements.emplace_back("SELECT * FROM " + table);
    const std::string& insert =
        statements.emplace_back("INSERT INTO " + table + " VALUES (" + join(places) + ')');
    std::vector<std::string> texts(types.size());
    std::vector<Database::Parameter> values(types.size());
    std::size_t copied = 0;
    source.query(select.c_str(), [&](const Database::Row& row) {
        for (std::size_t i = 0; i != types.size(); ++i) {
            const int column = static_cast<int>(i);
            if (types[i] == "bytea") {
                values[i] = Blob{texts[i] = row.text(column)};
            } else if (types[i] == "text") {
                values[i] = std::string_view{texts[i] = row.text(column)};
            } else {
                values[i] = row.number_or_null(column);
            }
        }
        target.execute(insert.c_str(), values, {});
        // The database answers a message only at its end, and a long silence counts as a failure.
        ++copied % 1000 == 0 ? target.run_script("") : void();
    });
}

}  // namespace
}  // namespace frontend

std::int64_t migrate_matches(const std::string& folder, const std::string& url) {
    frontend::PostgresDatabase target{url};
    if (std::error_code ignored; !std::filesystem::exists(frontend::database_in(folder), ignored)) {
        throw Error{frontend::database_in(folder) + ": there is no such file"};
    }
    const std::unique_ptr<frontend::Backend> source = frontend::open_sqlite(folder);
    prepare_tables(target);
    std::deque<std::string> statements;
    std::int64_t matches = 0;
    target.transaction([&] {
        target.run_script(
            "SET LOCAL idle_in_transaction_session_timeout = 0; LOCK matches, results, rules, "
            "clock;");
        if (target.number(
                "SELECT (EXISTS (SELECT FROM matches) OR EXISTS (SELECT FROM results))::int") !=
            0) {
            throw Error{
                "the PostgreSQL database has matches or results already: give an empty one"};
        }
        target.run_script("DELETE FROM rules; DELETE FROM clock;");
        source->read([&](frontend::Database& tables) {
            for (const char* table : {"matches", "seats", "standings", "entries", "rules",
                                      "listings", "results", "clock"}) {
                frontend::copy_table(tables, target, table, statements);
            }
            matches = tables.number("SELECT count(*) FROM matches");
        });
        target.run("SELECT setval('match_numbers', max(number)) FROM matches");
    });
    return matches;
}

}  // namespace takt
