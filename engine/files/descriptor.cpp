#include "files/descriptor.hpp"

#include "files/temporary_name.hpp"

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
#include <vector>

namespace takt::detail {
namespace {

template <class Call>
ssize_t uninterrupted(Call call) {
    ssize_t result = 0;
    do {
        result = call();
    } while (result < 0 && errno == EINTR);
    return result;
}

/// The number of the descriptor that a path leads to, or -1.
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

Descriptor::Descriptor(int number, std::string name, const char* doing)
    : number_{number}, name_{std::move(name)} {
    if (number_ < 0) {
        fail(doing);
    }
}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    std::swap(name_, other.name_);
    return *this;
}

Descriptor::~Descriptor() {
    if (number_ >= 0) {
        ::close(number_);
    }
}

void Descriptor::fail(const char* doing) const {
    const std::string reason = std::generic_category().message(errno);
    const std::string message = name_ + ": cannot " + doing + ": " + reason;
    std::string_view{doing} == "write" ? throw WriteFailure{message} : throw Error{message};
}

Descriptor Descriptor::open(const std::string& path, int flags, std::string name) {
    return {::open(path.c_str(), flags | O_CLOEXEC, 0666), std::move(name), "open"};
}

// Not mkstemp, which ignores the umask, and that cannot be read without disturbing other threads.
Descriptor Descriptor::create(const std::string& path, std::string name, unsigned permissions) {
    return {::open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, permissions),
            std::move(name), "write"};
}

Descriptor Descriptor::open_to_read(const std::string& path) {
    std::optional<Descriptor> given = inherited(path, STDIN_FILENO);
    Descriptor file = given ? std::move(*given) : open(path, O_RDONLY, path);
    file.name_ = path == "-" ? "standard input" : path;
    if (file.is_regular() && ::lseek(file.number_, 0, SEEK_CUR) == 0) {
        return file;
    }
    Descriptor copy = scratch_in(std::filesystem::temp_directory_path(), file.name());
    copy.copy_rest_of(file);
    return copy;
}

Descriptor Descriptor::scratch_in(const std::string& folder, std::string name) {
    return create(TemporaryName{folder}.path(), std::move(name), 0600);
}

std::optional<Descriptor> Descriptor::inherited(const std::string& path, int dash) {
    const int number = path == "-" ? dash : number_behind(path);
    if (number < 0) {
        return std::nullopt;
    }
    return Descriptor{::fcntl(number, F_DUPFD_CLOEXEC, 0), path, "open"};
}

bool Descriptor::is_standard_output() const {
    struct stat own {};
    return ::fstat(number_, &own) == 0 &&
           std::ranges::any_of(std::array{STDOUT_FILENO, STDERR_FILENO}, [&](int stream) {
               struct stat other {};
               return ::fstat(stream, &other) == 0 && other.st_dev == own.st_dev &&
                      other.st_ino == own.st_ino;
           });
}

void Descriptor::truncate() const {
    if (::ftruncate(number_, 0) != 0) {
        fail("write");
    }
}

bool Descriptor::is_regular() const {
    struct stat status {};
    return ::fstat(number_, &status) == 0 && S_ISREG(status.st_mode);
}

std::uint64_t Descriptor::size() const {
    struct stat status {};
    return ::fstat(number_, &status) == 0 ? static_cast<std::uint64_t>(status.st_size) : 0;
}

std::size_t Descriptor::read_at(std::uint64_t offset, char* to, std::size_t most) const {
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

void Descriptor::write(std::string_view bytes) const {
    while (!bytes.empty()) {
        const ssize_t count =
            uninterrupted([&] { return ::write(number_, bytes.data(), bytes.size()); });
        if (count < 0) {
            fail("write");
        }
        bytes.remove_prefix(static_cast<std::size_t>(count));
    }
}

std::string Descriptor::read_all() const {
    std::string bytes(size(), '\0');
    bytes.resize(read_at(0, bytes.data(), bytes.size()));
    return bytes;
}

bool Descriptor::try_lock() const {
    return ::flock(number_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

void Descriptor::copy_from(const Descriptor& source) const {
    if (source.is_regular() && ::lseek(source.number_, 0, SEEK_SET) != 0) {
        source.fail("read");
    }
    copy_rest_of(source);
}

void Descriptor::copy_rest_of(const Descriptor& source) const {
    std::vector<char> buffer(std::size_t{1} << 16U);
    for (;;) {
        const ssize_t count =
            uninterrupted([&] { return ::read(source.number_, buffer.data(), buffer.size()); });
        if (count < 0) {
            source.fail("read");
        }
        if (count == 0) {
            return;
        }
        write({buffer.data(), static_cast<std::size_t>(count)});
    }
}

void Descriptor::copy_permissions(const std::string& path) const {
    // Some file systems have no permissions, which is no reason to fail.
    if (struct stat existing{}; ::stat(path.c_str(), &existing) == 0) {
        // Only root can give a file away, but anyone can keep a group of their own.
        for (const uid_t owner : {existing.st_uid, static_cast<uid_t>(-1)}) {
            if (::fchown(number_, owner, existing.st_gid) == 0) {
                break;
            }
        }
        ::fchmod(number_, existing.st_mode & 0777U);
    }
}

void Descriptor::finish() const {
    if (::fsync(number_) != 0 && errno != EINVAL) {
        fail("write");
    }
}

}  // namespace takt::detail
