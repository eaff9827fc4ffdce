// The only file that uses ENet.

#include "link/udp_host.hpp"

#include <takt/text.hpp>

#include <enet/enet.h>

#include <algorithm>

namespace takt::frontend {
namespace {

enum Channel : std::uint8_t { for_messages, for_the_room, channel_count };

void start_enet() {
    static const int status = enet_initialize();
    status == 0 ? void() : throw Error{"the network cannot be used"};
}

}  // namespace

struct UdpHost::Enet {
    [[nodiscard]] std::size_t number_of(const ENetPeer* peer) const {
        return static_cast<std::size_t>(peer - host->peers);
    }

    void send(std::size_t connection, Channel channel, std::string_view bytes,
              enet_uint32 flags) const {
        ENetPacket* const packet = enet_packet_create(bytes.data(), bytes.size(), flags);
        if (packet == nullptr) {
            throw std::bad_alloc{};
        }
        if (enet_peer_send(&host->peers[connection], channel, packet) != 0) {
            enet_packet_destroy(packet);
        }
    }

    std::unique_ptr<ENetHost, decltype(&enet_host_destroy)> host;
};

void check_room_name(std::string_view room) {
    constexpr std::string_view letters =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    if (room.empty() || room.size() > 64 ||
        room.find_first_not_of(letters) != std::string_view::npos) {
        throw Error{in_quotes(room) +
                    " cannot name a room: use 1 to 64 ASCII letters, digits, \"-\" and \"_\""};
    }
}

std::uint32_t UdpHost::address_of(const std::string& host) {
    start_enet();
    ENetAddress address{};
    return enet_address_set_host(&address, host.c_str()) == 0
               ? address.host
               : throw Error{in_quotes(host) + " has no IPv4 address"};
}

UdpHost::UdpHost(const LinkOptions& options, std::size_t most_connections) {
    const ENetAddress address{address_of(options.host), options.port.value_or(0)};
    const std::size_t peers =
        std::min<std::size_t>(most_connections, ENET_PROTOCOL_MAXIMUM_PEER_ID);
    enet_ = std::make_unique<Enet>(
        Enet{{enet_host_create(options.port ? &address : nullptr, peers, channel_count, 0, 0),
              enet_host_destroy}});
    if (!enet_->host) {
        throw Error{"cannot listen on " + options.host + ", UDP port " +
                    std::to_string(address.port) + ": it is taken, or not this machine's"};
    }
    enet_->host->maximumPacketSize = max_link_message;
    enet_->host->maximumWaitingData = 16 * max_link_message;
}

UdpHost::~UdpHost() {
    for (ENetPeer& peer : std::span{enet_->host->peers, enet_->host->peerCount}) {
        enet_peer_disconnect_now(&peer, 0);
    }
}

std::uint16_t UdpHost::port() const {
    return enet_->host->address.port;
}

std::size_t UdpHost::connect(std::uint32_t address, std::uint16_t port) {
    const ENetAddress target{address, port};
    ENetPeer* const peer = enet_host_connect(enet_->host.get(), &target, channel_count, 0);
    if (peer == nullptr) {
        throw Error{"a link has at most " + std::to_string(enet_->host->peerCount) +
                    " connections"};
    }
    // ENet's attempts get ever rarer, so giving up soon and starting again finds a late peer
    // sooner.
    enet_peer_timeout(peer, 0, 1500, 1500);
    return enet_->number_of(peer);
}

void UdpHost::close(std::size_t connection) {
    enet_peer_disconnect(&enet_->host->peers[connection], 0);
}

void UdpHost::send(std::size_t connection, std::string_view message) {
    enet_->send(connection, for_messages, message,
                ENET_PACKET_FLAG_UNSEQUENCED | ENET_PACKET_FLAG_UNRELIABLE_FRAGMENT);
}

void UdpHost::send_room(std::size_t connection, std::string_view room) {
    enet_->send(connection, for_the_room, room, ENET_PACKET_FLAG_RELIABLE);
}

void UdpHost::flush() {
    enet_host_flush(enet_->host.get());
}

std::optional<UdpHost::Happening> UdpHost::next(std::chrono::milliseconds patience) {
    using What = Happening::Kind;
    ENetEvent event{};
    if (enet_host_service(enet_->host.get(), &event, static_cast<enet_uint32>(patience.count())) <=
        0) {
        return std::nullopt;
    }
    const std::size_t connection = enet_->number_of(event.peer);
    if (event.type == ENET_EVENT_TYPE_CONNECT) {
        // By default ENet drops more messages as the round trip grows, which would stall a session.
        enet_peer_throttle_configure(event.peer, ENET_PEER_PACKET_THROTTLE_INTERVAL,
                                     ENET_PEER_PACKET_THROTTLE_SCALE, 0);
        enet_peer_timeout(event.peer, 0, 0, 0);
        return Happening{What::opened, connection};
    }
    if (event.type == ENET_EVENT_TYPE_DISCONNECT) {
        return Happening{What::closed, connection};
    }
    const std::unique_ptr<ENetPacket, decltype(&enet_packet_destroy)> packet{event.packet,
                                                                             enet_packet_destroy};
    return Happening{event.channelID == for_the_room ? What::room : What::message,
                     connection,
                     {packet->data, packet->data + packet->dataLength}};
}

}  // namespace takt::frontend
