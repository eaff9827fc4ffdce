#pragma once

#include "link/udp_host.hpp"
#include "server/network/site.hpp"
#include "server/network/socket_session.hpp"
#include "server/relay/relay_rooms.hpp"

#include <thread>

namespace takt::frontend {

inline constexpr std::string_view relay_path = "/v1/relay/";

/// The two ways into the relay's rooms: a WebSocket for browsers, and UDP for a `Link`.
class Relay {
public:
    explicit Relay(const Site& site) : site_{site}, rooms_{site.options.rate} {}
    Relay(const Relay&) = delete;
    Relay& operator=(const Relay&) = delete;
    ~Relay() { stop(); }

    /// Starts a thread for UDP. Throws `Error` if it cannot listen.
    void listen(std::uint16_t port);
    void stop();

    /// `target` starts with `relay_path`. Throws `HttpError`.
    [[nodiscard]] std::unique_ptr<SocketSession> socket_for(std::string_view target);

private:
    /// A connection's number is reused, so a message is addressed to one joining of it.
    struct Letter {
        std::size_t connection;
        std::uint64_t joining;
        SharedText message;
    };

    struct UdpMember {
        std::uint64_t joining;
        std::unique_ptr<RelayRooms::Member> member;
    };

    void serve_udp();
    void handle(const UdpHost::Happening& happening);

    const Site& site_;
    RelayRooms rooms_;
    std::optional<UdpHost> udp_;
    std::map<std::size_t, UdpMember> udp_members_;
    std::uint64_t joinings_ = 0;
    std::mutex mutex_;
    std::vector<Letter> outbox_;
    std::atomic<bool> is_stopping_ = false;
    std::thread thread_;
};

}  // namespace takt::frontend
