#pragma once

#include <atomic>
#include <functional>
#include <memory>

namespace takt {
struct ServerOptions;
}

namespace takt::detail {

class Lobby;

/// Sockets, HTTP and WebSocket, on one thread that never runs a rule or writes to disk.
class Network {
public:
    struct Counts {
        std::atomic<std::uint64_t>& connections;
        std::atomic<std::uint64_t>& refused;
    };

    /// Throws `Error` if it cannot listen.
    Network(Lobby& lobby, const ServerOptions& options, Counts counts);
    Network(const Network&) = delete;
    Network& operator=(const Network&) = delete;

    /// Gives connections two seconds to take what is left for them.
    ~Network();

    [[nodiscard]] std::uint16_t port() const;

    struct Hub;

private:
    std::unique_ptr<Hub> hub_;
};

}  // namespace takt::detail
