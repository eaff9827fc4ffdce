#pragma once

#include "files/descriptor.hpp"

namespace takt::detail {

/// Where the database of a folder is, as an absolute path with no links in it.
std::string database_in(const std::string& folder);

/// The right to write to a folder's database, which one process has at a time.
/// It must outlive every connection: closing it gives up SQLite's locks too.
class DataFolder {
public:
    /// Makes the folder and an empty database if need be. Throws `Error` if they are in use.
    explicit DataFolder(const std::string& folder);

    [[nodiscard]] const std::string& database() const { return database_; }

private:
    std::string database_;
    Descriptor folder_lock_;
    Descriptor database_lock_;  ///< Links can put one database in two folders.
};

}  // namespace takt::detail
