#include "link/udp_host.hpp"

#include <map>
#include <set>

namespace takt {

using frontend::UdpHost;

struct Link::State {
    struct Target {
        std::uint32_t address;
        std::uint16_t port;
        std::string room;  ///< Empty for a peer.
    };

    explicit State(const LinkOptions& options) : host{options, 256} {}

    void call(Target target) {
        const std::size_t connection = host.connect(target.address, target.port);
        called.insert_or_assign(connection, std::move(target));
    }

    UdpHost host;
    std::map<std::size_t, Target> called;
    std::set<std::size_t> open;
};

Link::Link(const LinkOptions& options) : state_{std::make_unique<State>(options)} {}
Link::Link(Link&& other) noexcept = default;
Link& Link::operator=(Link&& other) noexcept = default;
Link::~Link() = default;

Link::State& Link::state() const {
    return state_ ? *state_ : throw Error{"this link has been moved from"};
}

std::uint16_t Link::port() const {
    return state().host.port();
}

void Link::connect(const std::string& host, std::uint16_t port) {
    state().call({UdpHost::address_of(host), port, ""});
}

void Link::join(const std::string& host, std::uint16_t port, const std::string& room) {
    frontend::check_room_name(room);
    state().call({UdpHost::address_of(host), port, room});
}

std::size_t Link::connections() const {
    return state().open.size();
}

void Link::send(std::string_view message) {
    if (message.size() > frontend::max_link_message) {
        throw Error{"a message of " + std::to_string(message.size()) +
                    " bytes is over a link's limit of 64 KiB"};
    }
    for (const std::size_t connection : state().open) {
        state_->host.send(connection, message);
    }
    state_->host.flush();
}

void Link::send_from(const Lockstep& session) {
    send(session.message());
    for (const SpectatorMessage& each : session.spectator_messages()) {
        send(each.bytes);
    }
}

std::optional<std::string> Link::receive() {
    using What = UdpHost::Happening::Kind;
    State& self = state();
    while (std::optional<UdpHost::Happening> happening = self.host.next({})) {
        const auto target = self.called.find(happening->connection);
        if (happening->kind == What::message) {
            return std::move(happening->bytes);
        }
        if (happening->kind == What::opened) {
            self.open.insert(happening->connection);
            target == self.called.end() || target->second.room.empty()
                ? void()
                : self.host.send_room(target->first, target->second.room);
        } else if (happening->kind == What::closed) {
            self.open.erase(happening->connection);
            target == self.called.end()
                ? void()
                : self.call(std::move(self.called.extract(target).mapped()));
        }
    }
    return std::nullopt;
}

}  // namespace takt
