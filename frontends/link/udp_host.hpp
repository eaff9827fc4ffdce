#pragma once

#include <takt/link.hpp>

namespace takt::frontend {

inline constexpr std::size_t max_link_message = 65'536;

/// Throws `Error` unless a relay takes this name for a room.
void check_room_name(std::string_view room);

/// One UDP socket and its ENet connections, for one thread. A connection's number is reused.
class UdpHost {
public:
    struct Happening {
        enum class Kind : std::uint8_t { opened, closed, message, room };

        Kind kind;
        std::size_t connection;
        std::string bytes{};
    };

    /// Throws `Error` if it cannot listen.
    UdpHost(const LinkOptions& options, std::size_t most_connections);
    UdpHost(const UdpHost&) = delete;
    UdpHost& operator=(const UdpHost&) = delete;
    ~UdpHost();

    [[nodiscard]] std::uint16_t port() const;

    /// Returns the IPv4 address of a host. Throws `Error` if it has none.
    static std::uint32_t address_of(const std::string& host);

    /// Starts a connection, which later is `opened` or `closed`. Throws `Error` if there are too
    /// many.
    std::size_t connect(std::uint32_t address, std::uint16_t port);
    void close(std::size_t connection);

    /// A message may be lost, but a room's name is sent until it arrives. Both wait for `flush`.
    void send(std::size_t connection, std::string_view message);
    void send_room(std::size_t connection, std::string_view room);
    void flush();

    std::optional<Happening> next(std::chrono::milliseconds patience);

private:
    struct Enet;

    std::unique_ptr<Enet> enet_;
};

}  // namespace takt::frontend
