
#include "platform/process.hpp"

#include <takt/platform.hpp>

#include <unistd.h>

#include <array>

namespace takt::platform {
namespace {

// Lock-free, for the signal handler. If the array is full, only the destructor removes a file.
std::array<std::atomic<const char*>, 1024> temporary_paths;
std::atomic<bool> is_ending = false;

}  // namespace

TemporaryPath::TemporaryPath(const std::string& folder) : path_{unused_path_in(folder)} {
    for (std::atomic<const char*>& place : temporary_paths) {
        if (const char* vacant = nullptr; place.compare_exchange_strong(vacant, path_.c_str())) {
            listed_ = &place;
            break;
        }
    }
}

TemporaryPath::~TemporaryPath() {
    ::unlink(path_.c_str());
    if (listed_ != nullptr) {
        *listed_ = nullptr;
    }
    while (is_ending) {
        ::pause();  // A signal handler on another thread may be reading the path.
    }
}

void remove_temporary_files() noexcept {
    is_ending = true;
    for (const std::atomic<const char*>& place : temporary_paths) {
        if (const char* path = place) {
            ::unlink(path);
        }
    }
}

}  // namespace takt::platform
