#include "platform/process.hpp"

#include <takt/platform.hpp>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <filesystem>
#include <system_error>

namespace takt::platform {
namespace {

template <class Call>
ssize_t uninterrupted(Call call) {
    ssize_t result = 0;
    do {
        result = call();
    } while (result < 0 && errno == EINTR);
    return result;
}

/// Returns the descriptor that a path such as /dev/stdout resolves to, or -1.
int number_behind(const std::string& given) {
    namespace fs = std::filesystem;
    constexpr int most_links = 40;
    std::error_code error;
    const fs::path own = fs::canonical("/dev/fd", error);
    fs::path path = fs::absolute(given, error);
    for (int link = 0; link != most_links && !error; ++link) {
        const fs::path folder = fs::canonical(path.parent_path(), error);
        const std::string name = path.filename();
        int number = -1;
        if (!error && folder == own &&
            std::from_chars(name.data(), name.data() + name.size(), number).ptr ==
                name.data() + name.size()) {
            return number;
        }
        path = folder / fs::read_symlink(path, error);
    }
    return -1;
}

}  // namespace

std::string last_error_text() {
    return std::generic_category().message(errno);
}

// A folder can be writable yet fail to open.
void sync_folder(const std::filesystem::path& folder) {
    if (const int number = ::open(folder.c_str(), O_RDONLY | O_CLOEXEC); number >= 0) {
        ::fsync(number);
        ::close(number);
    }
}

File::~File() {
    if (number_ >= 0) {
        ::close(number_);
    }
}

File File::open(const std::string& path, Mode mode) {
    constexpr std::array flags{O_RDONLY, O_WRONLY, O_WRONLY | O_APPEND, O_WRONLY | O_CREAT,
                               O_RDWR | O_CREAT};
    return {::open(path.c_str(), flags.at(static_cast<std::size_t>(mode)) | O_CLOEXEC, 0666), path,
            "open"};
}

// mkstemp would ignore the umask, and reading the umask to apply it here is not thread-safe.
File File::create(const std::string& path, std::string name, unsigned permissions) {
    return {::open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, permissions),
            std::move(name), "write"};
}

File File::open_to_replace(const std::string& path) {
    return {::open(path.c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC), path, "open"};
}

bool File::is_at_start() const {
    return ::lseek(number_, 0, SEEK_CUR) == 0;
}

void File::rewind() const {
    ::lseek(number_, 0, SEEK_SET) == 0 ? void() : fail("read");
}

std::optional<File> File::inherited(const std::string& path, StandardStream dash) {
    const int number = path == "-" ? static_cast<int>(dash) : number_behind(path);
    if (number < 0) {
        return std::nullopt;
    }
    return File{::fcntl(number, F_DUPFD_CLOEXEC, 0), path, "open"};
}

bool File::is_standard_output() const {
    struct stat own {};
    return ::fstat(number_, &own) == 0 &&
           std::ranges::any_of(std::array{STDOUT_FILENO, STDERR_FILENO}, [&](int stream) {
               struct stat other {};
               return ::fstat(stream, &other) == 0 && other.st_dev == own.st_dev &&
                      other.st_ino == own.st_ino;
           });
}

bool File::is_regular() const {
    struct stat status {};
    return ::fstat(number_, &status) == 0 && S_ISREG(status.st_mode);
}

std::uint64_t File::size() const {
    struct stat status {};
    return ::fstat(number_, &status) == 0 ? static_cast<std::uint64_t>(status.st_size) : 0;
}

std::size_t File::read_at(std::uint64_t offset, char* to, std::size_t most) const {
    std::size_t done = 0;
    for (ssize_t count = 1; count != 0 && done != most; done += static_cast<std::size_t>(count)) {
        count = uninterrupted([&] {
            return ::pread(number_, to + done, most - done, static_cast<off_t>(offset + done));
        });
        if (count < 0) {
            fail("read");
        }
    }
    return done;
}

void File::write(std::string_view bytes) const {
    while (!bytes.empty()) {
        const ssize_t count =
            uninterrupted([&] { return ::write(number_, bytes.data(), bytes.size()); });
        if (count < 0) {
            fail("write");
        }
        bytes.remove_prefix(static_cast<std::size_t>(count));
    }
}

bool File::try_lock() const {
    return ::flock(number_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

std::string File::read_some() const {
    std::string bytes(std::size_t{1} << 16U, '\0');
    const ssize_t count =
        uninterrupted([&] { return ::read(number_, bytes.data(), bytes.size()); });
    if (count < 0) {
        fail("read");
    }
    bytes.resize(static_cast<std::size_t>(count));
    return bytes;
}

void File::copy_permissions(const std::string& path) const {
    // Some file systems have no permissions, which is no reason to fail.
    if (struct stat existing{}; ::stat(path.c_str(), &existing) == 0) {
        // Only root can change the owner, so fall back to changing only the group.
        for (const uid_t owner : {existing.st_uid, static_cast<uid_t>(-1)}) {
            if (::fchown(number_, owner, existing.st_gid) == 0) {
                break;
            }
        }
        ::fchmod(number_, existing.st_mode & 0777U);
    }
}

void File::sync() const {
    if (::fsync(number_) != 0 && errno != EINVAL) {
        fail("write");
    }
}

}  // namespace takt::platform
