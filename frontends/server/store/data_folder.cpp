#include "server/store/data_folder.hpp"

#include "server/store/sqlite_database.hpp"

#include <takt/platform.hpp>

namespace takt::frontend {
namespace {

// The folder holds seeds and secrets, so only its owner may access a new one.
void make_private_folder(const std::string& folder) {
    std::error_code failed;
    if (std::filesystem::create_directories(folder, failed)) {
        std::filesystem::permissions(folder, std::filesystem::perms::owner_all, failed);
        platform::File::open(folder + "/..", platform::File::Mode::read).sync();
    } else if (failed) {
        throw Error{folder + ": cannot make the folder: " + failed.message()};
    }
}

platform::File lock_file(const std::string& path, const std::string& folder) {
    platform::File lock = platform::File::open(path, platform::File::Mode::update_or_create);
    if (!lock.try_lock()) {
        throw Error{folder + " is in use by another server"};
    }
    return lock;
}

}  // namespace

std::string database_in(const std::string& folder) {
    namespace fs = std::filesystem;
    std::error_code ignored;
    const fs::path path = folder + "/matches.db";
    // Older versions of Takt dropped "link/.." from the database's path, but not from the lock's.
    const fs::path shortened = fs::absolute(path, ignored).lexically_normal();
    const bool is_left_there = fs::exists(folder + "/lock", ignored) &&
                               !fs::exists(path, ignored) && fs::exists(shortened, ignored);
    return platform::resolved(is_left_there ? shortened : path);
}

DataFolder::DataFolder(const std::string& folder) {
    make_private_folder(folder);
    database_ = database_in(folder);
    folder_lock_ = lock_file(folder + "/lock", folder);
    const SqliteDatabase made{database_, SqliteDatabase::Open::or_create};
    database_ =
        platform::resolved(database_);  // It may have been a link to a file that did not exist.
    database_lock_ = lock_file(database_, folder);
}

}  // namespace takt::frontend
