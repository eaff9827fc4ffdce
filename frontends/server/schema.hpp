// The tables of the server's database, which docs/format.md describes.

#pragma once

#include "server/database.hpp"

namespace takt::frontend {

[[nodiscard]] bool is_empty(Database& database);

/// Throws `Error` unless the database is Takt's, and of a version that this program reads.
void require_known_format(Database& database);

void create_tables(Database& database);

}  // namespace takt::frontend
