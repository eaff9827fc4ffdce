#pragma once

#include "server/store/postgres_database.hpp"

namespace takt::frontend {

/// Creates the tables in the schema "takt", unless they exist. They have the columns of the SQLite
/// tables. Throws `Error` if the database is not in UTF-8, or its tables are of a later format.
void prepare_tables(PostgresDatabase& database);

}  // namespace takt::frontend
