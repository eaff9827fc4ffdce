#pragma once

#include <takt/platform.hpp>

namespace takt::frontend {

/// Returns the absolute path of a folder's database, with symbolic links resolved.
std::string database_in(const std::string& folder);

/// An exclusive lock on a folder's database, so that only one process writes to it. It must outlive
/// every SQLite connection, because closing its file also releases SQLite's locks.
class DataFolder {
public:
    /// Creates the folder and an empty database if necessary. Throws `Error` if they are in use.
    explicit DataFolder(const std::string& folder);

    [[nodiscard]] const std::string& database() const { return database_; }

private:
    std::string database_;
    platform::File folder_lock_;
    platform::File database_lock_;  ///< Needed because links can put one database in two folders.
};

}  // namespace takt::frontend
