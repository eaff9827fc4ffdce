#pragma once

#include <cstdint>
#include <memory>

namespace takt::frontend {

class Lobby;
class Services;

/// Runs sockets, HTTP and WebSocket on one thread, which never runs a rule or writes to disk.
class Network {
public:
    /// Throws `Error` if it cannot listen.
    Network(Lobby& lobby, Services& services);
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
