// What both kinds of connection stand on.

#pragma once

#include "server/memory.hpp"
#include "server/network.hpp"
#include "server/routes.hpp"
#include "server/services.hpp"

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core.hpp>
#include <boost/beast/http.hpp>

#include <condition_variable>
#include <map>
#include <thread>

namespace takt::detail {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;

using Executor = asio::io_context::executor_type;
using TcpSocket = asio::basic_stream_socket<asio::ip::tcp, Executor>;
using HttpRequest = http::request<http::string_body>;

class Connection;

struct Network::Hub {
    Lobby& lobby;
    Services& services;
    const ServerOptions& options = services.options;

    /// A connection's last holder may be on any thread.
    std::mutex mutex{};
    std::condition_variable emptied{};
    std::map<const Connection*, std::weak_ptr<Connection>> connections{};

    asio::io_context context{1};
    std::thread thread{};

    std::vector<std::shared_ptr<Connection>> open_connections() {
        std::vector<std::shared_ptr<Connection>> open;
        const std::lock_guard lock{mutex};
        open.reserve(connections.size());  // One that was let go here would need the lock.
        for (const auto& [key, connection] : connections) {
            if (auto held = connection.lock()) {
                open.push_back(std::move(held));
            }
        }
        return open;
    }
};

class Connection {
public:
    explicit Connection(Network::Hub& hub) : hub_{hub} {}
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;

    virtual ~Connection() {
        const std::lock_guard lock{hub_.mutex};
        hub_.connections.erase(this);
        hub_.services.connections = hub_.connections.size();
        hub_.emptied.notify_all();
    }

    /// The server is stopping, or needs the descriptor.
    virtual void hang_up() = 0;

protected:
    using Clock = std::chrono::steady_clock;

    /// Gives how many there are now.
    std::size_t enrol(const std::shared_ptr<Connection>& self) {
        const std::lock_guard lock{hub_.mutex};
        hub_.connections.emplace(this, self);
        return hub_.services.connections = hub_.connections.size();
    }

    Network::Hub& hub_;
};

}  // namespace takt::detail
