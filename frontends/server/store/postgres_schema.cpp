#include "server/store/postgres_schema.hpp"

namespace takt::frontend {
namespace {

constexpr std::int64_t postgres_format = 2;

// A row of `standings` is rewritten by every move, so its pages keep room for the new versions.
const char* const postgres_tables = R"(
CREATE TABLE format (version bigint NOT NULL);
INSERT INTO format VALUES (2);
CREATE SEQUENCE match_numbers;
CREATE TABLE matches (number bigint PRIMARY KEY, id text NOT NULL UNIQUE, model text NOT NULL,
    created bigint NOT NULL, revision bigint NOT NULL, owner_hash bytea NOT NULL,
    owner_subject bytea NOT NULL, is_open smallint NOT NULL, is_private smallint NOT NULL,
    has_secret_replay smallint NOT NULL, parameters text NOT NULL, started bigint, ended bigint,
    takeover_after bigint NOT NULL, takeover_bot text NOT NULL, rematch text NOT NULL,
    rematch_of text NOT NULL);
CREATE INDEX matches_by_owner ON matches (owner_hash);
CREATE INDEX matches_by_end ON matches (ended) WHERE ended IS NOT NULL;
CREATE TABLE seats (match bigint, seat smallint, name bytea NOT NULL, token_hash bytea NOT NULL,
    bot text NOT NULL, holder smallint NOT NULL, player bytea NOT NULL, subject bytea NOT NULL,
    key_hash bytea NOT NULL, PRIMARY KEY (match, seat));
CREATE INDEX seats_by_token ON seats (token_hash);
CREATE TABLE standings (match bigint PRIMARY KEY, last bigint NOT NULL, rules bigint NOT NULL,
    run bigint NOT NULL, part bigint NOT NULL, part_size bigint NOT NULL,
    at_keyframe smallint NOT NULL, over smallint NOT NULL, due bigint, world bytea NOT NULL,
    version bigint NOT NULL, waiting_since bigint NOT NULL, recent bytea NOT NULL)
    WITH (fillfactor = 50);
CREATE INDEX standings_by_due ON standings (due) WHERE due IS NOT NULL;
CREATE TABLE entries (number bigint, previous bigint NOT NULL, match bigint, part bigint NOT NULL,
    tick bigint NOT NULL, seat smallint NOT NULL, action_id bytea NOT NULL, receipt text NOT NULL,
    events bytea NOT NULL, replay bytea NOT NULL, chat text NOT NULL, story bytea NOT NULL,
    PRIMARY KEY (match, number));
CREATE TABLE rules (digest bigint PRIMARY KEY, about bytea NOT NULL);
CREATE TABLE listings (match bigint, audience bytea, state smallint NOT NULL, model text NOT NULL,
    PRIMARY KEY (match, audience));
CREATE INDEX listings_by_state ON listings (audience, state, match);
CREATE INDEX listings_by_model ON listings (audience, state, model, match);
CREATE TABLE results (place bigint PRIMARY KEY, result text NOT NULL);
CREATE TABLE clock (paused bigint NOT NULL, alive bigint);
INSERT INTO clock VALUES (0, NULL);
)";

}  // namespace

void prepare_tables(PostgresDatabase& database) {
    database.transaction([&] {
        // Servers that start together take turns here. The key spells "TAKT".
        database.run_script("SELECT pg_advisory_xact_lock(1413565268, 1);");
        if (database.number(
                "SELECT (current_setting('server_encoding') IN ('UTF8', 'SQL_ASCII'))::int") == 0) {
            throw Error{"the PostgreSQL database must have the encoding UTF8"};
        }
        if (database.number("SELECT count(to_regnamespace('takt'))") == 0) {
            database.run_script("CREATE SCHEMA takt;");
        }
        if (database.number("SELECT count(to_regclass('takt.format'))") == 0) {
            database.run_script(postgres_tables);
        }
        if (const std::int64_t version = database.number("SELECT version FROM format");
            version > postgres_format) {
            throw Error{"the PostgreSQL database is of version " + std::to_string(version) +
                        ", and needs a later Takt"};
        }
    });
}

}  // namespace takt::frontend
