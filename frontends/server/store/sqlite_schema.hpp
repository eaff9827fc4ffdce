// The tables of the server's SQLite database, which docs/format.md describes.

#pragma once

#include "server/store/sqlite_database.hpp"

namespace takt::frontend {

[[nodiscard]] bool is_empty(SqliteDatabase& database);

/// Throws `Error` unless the database is Takt's, and of a version that this program reads.
void require_known_format(SqliteDatabase& database);

/// Creates the tables, or brings them to the current format, in one transaction.
void upgrade_tables(SqliteDatabase& database);

}  // namespace takt::frontend
