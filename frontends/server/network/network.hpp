#pragma once

#include "server/network/site.hpp"
#include "server/network/socket_session.hpp"
#include "server/routes/routes.hpp"

namespace takt::frontend {

/// Both are called on the network's thread, and may throw `HttpError`.
struct RequestHandlers {
    std::function<void(Request, const ReplyCallback&)> request;
    std::function<std::unique_ptr<SocketSession>(const Request&)> socket;
};

/// Runs sockets, HTTP and WebSocket on one thread, which never runs a rule or writes to disk.
class Network {
public:
    /// Throws `Error` if it cannot listen.
    Network(Site& site, RequestHandlers handlers);
    Network(const Network&) = delete;
    Network& operator=(const Network&) = delete;

    ~Network();

    /// Closes the connections, and waits up to two seconds for them to finish sending.
    void stop();

    [[nodiscard]] std::uint16_t port() const;

    struct SharedState;

private:
    class ListeningSocket;

    std::unique_ptr<SharedState> shared_state_;
    std::unique_ptr<ListeningSocket> listening_socket_;
};

}  // namespace takt::frontend
