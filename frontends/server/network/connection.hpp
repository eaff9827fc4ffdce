// The base class and shared state of HTTP and WebSocket connections.

#pragma once

#include "server/memory.hpp"
#include "server/network/network.hpp"

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core.hpp>
#include <boost/beast/http.hpp>

#include <condition_variable>
#include <map>
#include <thread>

namespace takt::frontend {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;

using Executor = asio::io_context::executor_type;
using TcpSocket = asio::basic_stream_socket<asio::ip::tcp, Executor>;
using HttpRequest = http::request<http::string_body>;

class Connection;

struct Network::SharedState {
    Site& site;
    RequestHandlers handlers;
    const ServerOptions& options = site.options;

    /// Guards `connections`, because a connection may be destroyed on any thread.
    std::mutex mutex{};
    std::condition_variable emptied{};
    std::map<const Connection*, std::weak_ptr<Connection>> connections{};

    asio::io_context context{1};
    std::thread thread{};

    std::vector<std::shared_ptr<Connection>> open_connections() {
        std::vector<std::shared_ptr<Connection>> open;
        const std::lock_guard lock{mutex};
        open.reserve(connections.size());  // Destroying a connection here would deadlock.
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
    explicit Connection(Network::SharedState& shared_state) : shared_state_{shared_state} {}
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;

    virtual ~Connection() {
        const std::lock_guard lock{shared_state_.mutex};
        shared_state_.connections.erase(this);
        shared_state_.site.connections = shared_state_.connections.size();
        shared_state_.emptied.notify_all();
    }

    /// Closes the connection because the server is stopping or needs the file descriptor.
    virtual void hang_up() = 0;

protected:
    using Clock = std::chrono::steady_clock;

    /// Adds this connection to the open ones, and returns how many are now open.
    std::size_t register_connection(const std::shared_ptr<Connection>& self) {
        const std::lock_guard lock{shared_state_.mutex};
        shared_state_.connections.emplace(this, self);
        return shared_state_.site.connections = shared_state_.connections.size();
    }

    Network::SharedState& shared_state_;
};

}  // namespace takt::frontend
