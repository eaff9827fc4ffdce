#include "platform/process.hpp"

#include <takt/platform.hpp>

namespace takt::platform {
namespace fs = std::filesystem;

fs::path resolved(const std::string& path) {
    std::error_code error;
    fs::path real = fs::weakly_canonical(fs::absolute(path_of(path), error), error);
    constexpr int most_links = 40;
    for (int link = 0; link != most_links && !error; ++link) {
        std::error_code is_no_link;
        const fs::path next = fs::read_symlink(real, is_no_link);
        if (is_no_link) {
            break;
        }
        real = fs::weakly_canonical(real.parent_path() / next, error);
    }
    return error ? path_of(path) : real;
}

FileReplacement::FileReplacement(const std::string& path)
    : target_{resolved(path)}, temporary_{target_.parent_path().string()} {
    std::error_code ignored;
    if (path.empty()) {
        throw Error{"a file needs a name"};
    }
    if (fs::exists(target_, ignored) && !File::open_to_replace(path).is_regular()) {
        throw Error{path + ": cannot replace it: it is not an ordinary file"};
    }
    file_ = File::create(temporary_.path(), path, 0666);
    file_.copy_permissions(target_.string());
}

File FileReplacement::put_in_place() {
    std::error_code error;
    fs::rename(path_of(temporary_.path()), target_, error);
    if (error) {
        throw Error{file_.name() + ": cannot replace it: " + error.message()};
    }
    sync_folder(target_.parent_path());
    return std::move(file_);
}

}  // namespace takt::platform
