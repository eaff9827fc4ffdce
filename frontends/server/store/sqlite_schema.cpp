#include "server/store/sqlite_schema.hpp"

namespace takt::frontend {
namespace {

constexpr std::int64_t takt_application = 0x54414B54;

// A commit writes whole pages, so the entries of all matches are appended to one table. Each entry
// links to its predecessor, because an index by match would cost every action another page.
const char* const format_1 = R"(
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
)";

// Format 1 has no time for the end of a match, so a finished match counts as ending now.
const char* const format_1_to_2 = R"(
ALTER TABLE matches ADD revision INTEGER NOT NULL DEFAULT 0;
ALTER TABLE matches ADD owner_hash BLOB NOT NULL DEFAULT x'';
ALTER TABLE matches ADD owner_subject BLOB NOT NULL DEFAULT x'';
ALTER TABLE matches ADD is_open INTEGER NOT NULL DEFAULT 0;
ALTER TABLE matches ADD is_private INTEGER NOT NULL DEFAULT 0;
ALTER TABLE matches ADD has_secret_replay INTEGER NOT NULL DEFAULT 0;
ALTER TABLE matches ADD parameters TEXT NOT NULL DEFAULT '{}';
ALTER TABLE matches ADD started INTEGER;
ALTER TABLE matches ADD ended INTEGER;
ALTER TABLE matches ADD takeover_after INTEGER NOT NULL DEFAULT 0;
ALTER TABLE matches ADD takeover_bot TEXT NOT NULL DEFAULT '';
ALTER TABLE matches ADD rematch TEXT NOT NULL DEFAULT '';
ALTER TABLE matches ADD rematch_of TEXT NOT NULL DEFAULT '';
UPDATE matches SET started = created, ended = (SELECT strftime('%s') * 1000 FROM standings
    WHERE standings.match = number AND over);
CREATE INDEX matches_by_owner ON matches (owner_hash);
CREATE INDEX matches_by_end ON matches (ended) WHERE ended IS NOT NULL;

ALTER TABLE seats ADD holder INTEGER NOT NULL DEFAULT 2;
ALTER TABLE seats ADD player BLOB NOT NULL DEFAULT x'';
ALTER TABLE seats ADD subject BLOB NOT NULL DEFAULT x'';
ALTER TABLE seats ADD key_hash BLOB NOT NULL DEFAULT x'';
UPDATE seats SET holder = 3 WHERE bot <> '';
CREATE INDEX seats_by_token ON seats (token_hash);

ALTER TABLE standings ADD version INTEGER NOT NULL DEFAULT 0;
ALTER TABLE standings ADD waiting_since INTEGER NOT NULL DEFAULT 0;
ALTER TABLE standings ADD recent BLOB NOT NULL DEFAULT x'';
ALTER TABLE entries ADD chat TEXT NOT NULL DEFAULT '';
ALTER TABLE entries ADD story BLOB NOT NULL DEFAULT x'';

CREATE TABLE listings (match INTEGER, audience BLOB, state INTEGER NOT NULL, model TEXT NOT NULL,
    PRIMARY KEY (match, audience)) WITHOUT ROWID;
INSERT INTO listings SELECT number, CAST('admin' AS BLOB), 1 + (ended IS NOT NULL), model FROM matches;
CREATE INDEX listings_by_state ON listings (audience, state, match);
CREATE INDEX listings_by_model ON listings (audience, state, model, match);

CREATE TABLE results (place INTEGER PRIMARY KEY, result TEXT NOT NULL);
CREATE TABLE clock (paused INTEGER NOT NULL, alive INTEGER);
INSERT INTO clock VALUES (0, NULL);
PRAGMA user_version = 2;
)";

/// Step N takes a database from format N to the next. A new database takes them all.
const std::array schema_steps{format_1, format_1_to_2};

}  // namespace

bool is_empty(SqliteDatabase& database) {
    return database.number("SELECT count(*) FROM sqlite_schema") == 0;
}

void require_known_format(SqliteDatabase& database) {
    if (database.number("PRAGMA application_id") != takt_application) {
        throw Error{database.path() + " is not a database of Takt's"};
    }
    if (const std::int64_t version = database.number("PRAGMA user_version");
        version < 0 || version > std::ssize(schema_steps)) {
        throw Error{database.path() + " is of version " + std::to_string(version) +
                    ", and needs a later Takt"};
    }
}

void upgrade_tables(SqliteDatabase& database) {
    const auto version =
        static_cast<std::size_t>(is_empty(database) ? 0 : database.number("PRAGMA user_version"));
    if (version == schema_steps.size()) {
        return;
    }
    database.run("BEGIN IMMEDIATE");
    for (const char* step : std::span{schema_steps}.subspan(version)) {
        database.run_script(step);
    }
    database.run("COMMIT");
}

}  // namespace takt::frontend
