// A transport for lockstep sessions: UDP, through ENet. Link `takt::link`.

#pragma once

#include <takt/lockstep.hpp>

namespace takt {

struct LinkOptions {
    /// The port that other peers connect to, where 0 picks any free one. With none, the link only
    /// makes connections.
    std::optional<std::uint16_t> port{};
    std::string host = "0.0.0.0";  ///< The IPv4 address to listen on.
};

/// Unreliable connections to other peers, or to a relay. A connection that is lost is made again.
/// No call waits for the network, but looking up a host's name may take a while.
///
///     takt::Link link;
///     link.join("games.example.org", 8080, room);
///     // In each frame:
///     link.deliver_to(session);
///     session.advance();
///     link.send_from(session);
class Link {
public:
    /// Throws `Error` if it cannot listen.
    explicit Link(const LinkOptions& options = {});
    Link(Link&& other) noexcept;
    Link& operator=(Link&& other) noexcept;
    ~Link();

    [[nodiscard]] std::uint16_t port() const;

    /// Connects to a peer that listens. Each pair of peers needs one connection, from either end.
    void connect(const std::string& host, std::uint16_t port);

    /// Joins a room of `takt serve --relay`, which passes each message on to all others in the
    /// room.
    void join(const std::string& host, std::uint16_t port, const std::string& room);

    /// Returns how many connections are open.
    [[nodiscard]] std::size_t connections() const;

    /// Sends a message of up to 64 KiB on every connection. Throws `Error` for a longer one.
    void send(std::string_view message);

    /// Returns the next message that has come. Call it often, since it also keeps connections open.
    [[nodiscard]] std::optional<std::string> receive();

    /// Send all that a session or a spectator has to send.
    void send_from(const Lockstep& session);
    void send_from(const Spectator& spectator) { send(spectator.message()); }

    /// Passes on all that has come. Returns why messages were refused, such as another version.
    template <class Peer>
    std::vector<std::string> deliver_to(Peer& peer) {
        std::vector<std::string> refusals;
        while (const std::optional<std::string> message = receive()) {
            try {
                peer.receive(*message);
            } catch (const Error& error) {
                refusals.emplace_back(error.what());
            }
        }
        return refusals;
    }

private:
    struct State;

    [[nodiscard]] State& state() const;

    std::unique_ptr<State> state_;
};

}  // namespace takt
