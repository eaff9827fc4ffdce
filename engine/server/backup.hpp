// Copies of the server's database. Both throw `Error` and then have changed nothing, and both give
// the number of matches in the copy.

#pragma once

#include <cstdint>
#include <string>

namespace takt::detail {

/// Writes one moment of a folder's database to a single file. A server may be using the folder.
std::int64_t back_up_database(const std::string& folder, const std::string& file);

struct Restored {
    std::int64_t matches = 0;
    std::string earlier;  ///< Where the folder's earlier database is kept, if it had one.
};

/// Makes a backup the database of a folder that no server is using.
Restored restore_database(const std::string& file, const std::string& folder);

}  // namespace takt::detail
