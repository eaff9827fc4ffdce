#include "server/data_folder.hpp"

#include "files/replacement.hpp"
#include "server/database.hpp"

#include <fcntl.h>
#include <sys/stat.h>

namespace takt::detail {
namespace {

// The folder holds seeds and secrets, so a new one is its owner's alone.
void make_private_folder(const std::string& folder) {
    std::error_code failed;
    if (std::filesystem::create_directories(folder, failed)) {
        ::chmod(folder.c_str(), S_IRWXU);
        Descriptor::open(folder + "/..", O_RDONLY, folder + "/..").finish();
    } else if (failed) {
        throw Error{folder + ": cannot make the folder: " + failed.message()};
    }
}

Descriptor lock_file(const std::string& path, const std::string& folder) {
    Descriptor lock = Descriptor::open(path, O_RDWR | O_CREAT, path);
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
    // An earlier Takt dropped "link/.." from the database's path, but not from that of its lock.
    const fs::path shortened = fs::absolute(path, ignored).lexically_normal();
    const bool is_left_there = fs::exists(folder + "/lock", ignored) &&
                               !fs::exists(path, ignored) && fs::exists(shortened, ignored);
    return resolved(is_left_there ? shortened : path);
}

DataFolder::DataFolder(const std::string& folder) {
    make_private_folder(folder);
    database_ = database_in(folder);
    folder_lock_ = lock_file(folder + "/lock", folder);
    const Database made{database_, Database::Open::or_create};
    database_ = resolved(database_);  // It may have been a link to a file that did not exist.
    database_lock_ = lock_file(database_, folder);
}

}  // namespace takt::detail
