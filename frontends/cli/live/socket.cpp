#include "cli/live/socket.hpp"

#include <takt/error.hpp>

#include <boost/asio/read.hpp>

#include <filesystem>

namespace takt::frontend {
namespace {

namespace asio = boost::asio;
using Status = boost::system::error_code;

LocalProtocol::endpoint endpoint_at(const std::string& path) {
    const std::size_t most =
        LocalProtocol::endpoint{}.capacity() - 3;  // For the family, and a zero.
    if (path.empty() || path.size() > most) {
        throw Error{"--socket takes a path of 1 to " + std::to_string(most) +
                    " bytes: give a relative one"};
    }
    return path;
}

}  // namespace

LineSocket::LineSocket(LocalProtocol::socket socket) : socket_{std::move(socket)} {
    socket_.non_blocking(true);
}

std::shared_ptr<LineSocket> LineSocket::connect(asio::io_context& context,
                                                const std::string& path) {
    LocalProtocol::socket socket{context};
    if (Status failed; socket.connect(endpoint_at(path), failed)) {
        throw Error{path + ": cannot connect: " + failed.message() +
                    ": start a run with --live, or name its --socket"};
    }
    return std::make_shared<LineSocket>(std::move(socket));
}

template <class Then>
void LineSocket::when(LocalProtocol::socket::wait_type ready, bool& is_waiting, Then then) {
    if (!std::exchange(is_waiting, true)) {
        socket_.async_wait(ready, [self = weak_from_this(), &is_waiting, then](Status /*status*/) {
            if (!self.expired()) {
                is_waiting = false;
                then();
            }
        });
    }
}

void LineSocket::receive() {
    Status status;
    asio::read(socket_, asio::dynamic_buffer(received_, max_line + 1), status);
    ended_ = ended_ || (status && status != asio::error::would_block);
}

std::optional<std::string> LineSocket::take_line() {
    // An error shows that the other end has gone, and has not only stopped sending.
    when(LocalProtocol::socket::wait_error, waits_for_error_, [this] {
        receive();
        broken_ = true;
    });
    const std::size_t end = received_.find('\n');
    if (end == std::string::npos && received_.size() > max_line) {
        received_.clear();
        ended_ = true;
        throw Error{"a line is longer than the limit of 16 MiB"};
    }
    if (end == std::string::npos && !ended_) {
        when(LocalProtocol::socket::wait_read, waits_to_read_, [this] { receive(); });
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

void LineSocket::flush() {
    Status status;
    const std::size_t sent = socket_.write_some(asio::buffer(unsent_), status);
    broken_ = broken_ || (status && status != asio::error::would_block);
    unsent_.erase(0, broken_ ? unsent_.size() : sent);
    if (!unsent_.empty()) {
        when(LocalProtocol::socket::wait_write, waits_to_write_, [this] { flush(); });
    }
}

// Nobody can connect before `listen`, and by then the file is the owner's alone.
SocketListener::SocketListener(asio::io_context& context, std::string path, Accept accept)
    : path_{std::move(path)}, acceptor_{context, LocalProtocol{}}, accept_{std::move(accept)} {
    namespace fs = std::filesystem;
    Status status;
    if (fs::is_socket(path_)) {
        if (LocalProtocol::socket{context}.connect(endpoint_at(path_), status) !=
            asio::error::connection_refused) {
            throw Error{path_ + " is in use by another run: give this one a --socket of its own"};
        }
        fs::remove(path_);
    }
    if (acceptor_.bind(endpoint_at(path_), status)) {
        throw Error{
            path_ + ": cannot listen: " +
            (status == asio::error::address_in_use ? "a file is in the way" : status.message())};
    }
    fs::permissions(path_, fs::perms::owner_read | fs::perms::owner_write);
    acceptor_.listen();
    accept_next();
}

SocketListener::~SocketListener() {
    std::error_code ignored;
    std::filesystem::remove(path_, ignored);
}

void SocketListener::accept_next() {
    acceptor_.async_accept([this](Status failed, LocalProtocol::socket socket) {
        if (!failed) {
            accept_(std::make_shared<LineSocket>(std::move(socket)));
        }
        accept_next();
    });
}

}  // namespace takt::frontend
