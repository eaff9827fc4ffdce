#include "cli/live/socket.hpp"

#include <takt/error.hpp>

#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <system_error>

namespace takt::detail {
namespace {

int open_socket() {
    return ::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
}

/// Calls `bind` or `connect`. False if that fails, with `errno` set.
bool attach(int socket, const std::string& path, int (*call)(int, const sockaddr*, socklen_t)) {
    sockaddr_un address{};
    address.sun_family = AF_UNIX;
    if (path.empty() || path.size() >= sizeof address.sun_path) {
        throw Error{"--socket takes a path of 1 to " + std::to_string(sizeof address.sun_path - 1) +
                    " bytes: give a relative one"};
    }
    path.copy(address.sun_path, path.size());
    return call(socket, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
}

bool would_wait() {
    return errno == EAGAIN || errno == EINTR;
}

}  // namespace

LineSocket::~LineSocket() {
    ::close(number_);
}

std::unique_ptr<LineSocket> LineSocket::connect(const std::string& path) {
    auto socket = std::make_unique<LineSocket>(open_socket());
    if (!attach(socket->number(), path, ::connect)) {
        throw Error{path + ": cannot connect: " + std::generic_category().message(errno) +
                    ": start a run with --live, or name its --socket"};
    }
    return socket;
}

short LineSocket::wanted() const {
    return static_cast<short>((ended_ ? 0 : POLLIN) | (unsent_.empty() ? 0 : POLLOUT));
}

void LineSocket::exchange() {
    std::array<char, 65536> bytes;
    while (!ended_ && received_.size() <= max_line) {
        const ssize_t count = ::recv(number_, bytes.data(), bytes.size(), 0);
        if (count <= 0) {
            ended_ = count == 0 || !would_wait();
            break;
        }
        received_.append(bytes.data(), static_cast<std::size_t>(count));
    }
    flush();
    pollfd state{number_, 0, 0};
    broken_ = broken_ || (ended_ && ::poll(&state, 1, 0) == 1);
}

void LineSocket::flush() {
    const ssize_t count =
        unsent_.empty() ? 0 : ::send(number_, unsent_.data(), unsent_.size(), MSG_NOSIGNAL);
    broken_ = broken_ || (count < 0 && !would_wait());
    unsent_.erase(0,
                  broken_ ? unsent_.size() : static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
}

std::optional<std::string> LineSocket::take_line() {
    const std::size_t end = received_.find('\n');
    if (end == std::string::npos && received_.size() > max_line) {
        received_.clear();
        ended_ = true;
        throw Error{"a line is longer than the limit of 16 MiB"};
    }
    if (end == std::string::npos && (!ended_ || received_.empty())) {
        return std::nullopt;
    }
    std::string line = received_.substr(0, end);
    received_.erase(0, line.size() + 1);
    return line;
}

void LineSocket::send(const std::string& line) {
    unsent_.append(line).push_back('\n');
    broken_ = broken_ || unsent_.size() > max_unsent;
    flush();
}

// Nobody can connect before `listen`, and by then the file is the owner's alone.
SocketListener::SocketListener(std::string path) : path_{std::move(path)}, socket_{open_socket()} {
    if (std::filesystem::is_socket(path_)) {
        if (attach(LineSocket{open_socket()}.number(), path_, ::connect) || errno != ECONNREFUSED) {
            throw Error{path_ + " is in use by another run: give this one a --socket of its own"};
        }
        std::filesystem::remove(path_);
    }
    if (!attach(number(), path_, ::bind) || ::chmod(path_.c_str(), S_IRUSR | S_IWUSR) != 0 ||
        ::listen(number(), SOMAXCONN) != 0) {
        throw Error{path_ + ": cannot listen: " +
                    (errno == EADDRINUSE ? "a file is in the way"
                                         : std::generic_category().message(errno))};
    }
}

SocketListener::~SocketListener() {
    ::unlink(path_.c_str());
}

std::unique_ptr<LineSocket> SocketListener::accept() const {
    const int accepted = ::accept4(number(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK);
    return accepted < 0 ? nullptr : std::make_unique<LineSocket>(accepted);
}

}  // namespace takt::detail
