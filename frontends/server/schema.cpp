#include "server/schema.hpp"

namespace takt::frontend {
namespace {

constexpr std::int64_t takt_application = 0x54414B54;
constexpr std::int64_t schema_version = 1;

// A commit writes whole pages, so the entries of all matches are appended to one table. Each entry
// links to its predecessor, because an index by match would cost every action another page.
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

}  // namespace

bool is_empty(Database& database) {
    return database.number("SELECT count(*) FROM sqlite_schema") == 0;
}

void require_known_format(Database& database) {
    if (database.number("PRAGMA application_id") != takt_application) {
        throw Error{database.path() + " is not a database of Takt's"};
    }
    if (const std::int64_t version = database.number("PRAGMA user_version");
        version > schema_version) {
        throw Error{database.path() + " is of version " + std::to_string(version) +
                    ", and needs a later Takt"};
    }
}

void create_tables(Database& database) {
    database.run_script(schema);
}

}  // namespace takt::frontend
