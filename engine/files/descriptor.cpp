#include "files/descriptor.hpp"

#include <takt/error.hpp>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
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
    throw Error{name_ + ": cannot " + doing + ": " + reason};
}

Descriptor Descriptor::open(const std::string& path, int flags, std::string name) {
    return {::open(path.c_str(), flags | O_CLOEXEC, 0666), std::move(name), "open"};
}

// Not mkstemp, which ignores the umask, and that cannot be read without disturbing other threads.
Descriptor Descriptor::create_in(const std::string& folder, std::string name, std::string& path,
                                 unsigned permissions) {
    for (auto attempt = std::chrono::steady_clock::now().time_since_epoch().count();; ++attempt) {
        const std::string fresh =
            folder + "/.takt-" + std::to_string(::getpid()) + '-' + std::to_string(attempt);
        const int number =
            ::open(fresh.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, permissions);
        if (number >= 0 || errno != EEXIST) {
            Descriptor file{number, std::move(name), "write"};
            path = fresh;
            return file;
        }
    }
}

Descriptor Descriptor::open_to_read(const std::string& path) {
    Descriptor file =
        path == "-" ? duplicate(STDIN_FILENO, "standard input") : open(path, O_RDONLY, path);
    if (file.is_regular()) {
        return file;
    }
    Descriptor copy = scratch_in(std::filesystem::temp_directory_path(), file.name());
    copy.copy_from(file);
    return copy;
}

Descriptor Descriptor::scratch_in(const std::string& folder, std::string name) {
    std::string path;
    Descriptor file = create_in(folder, std::move(name), path, 0600);
    ::unlink(path.c_str());
    return file;
}

Descriptor Descriptor::duplicate(int stream, std::string name) {
    return {::dup(stream), std::move(name), "open"};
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
        ::fchmod(number_, existing.st_mode & 0777U);
    }
}

void Descriptor::finish() const {
    if (::fsync(number_) != 0 && errno != EINVAL) {
        fail("write");
    }
}

}  // namespace takt::detail
