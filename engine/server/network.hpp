#pragma once

#include <cstdint>
#include <memory>

namespace takt::detail {

class Lobby;
class Services;

/// Sockets, HTTP and WebSocket, on one thread that never runs a rule or writes to disk.
class Network {
public:
    /// Throws `Error` if it cannot listen.
    Network(Lobby& lobby, Services& services);
    Network(const Network&) = delete;
    Network& operator=(const Network&) = delete;

    /// Gives connections two seconds to take what is left for them.
    ~Network();

    [[nodiscard]] std::uint16_t port() const;

    struct Hub;

private:
    class Entrance;

    std::unique_ptr<Hub> hub_;
    std::unique_ptr<Entrance> entrance_;
};

}  // namespace takt::detail
