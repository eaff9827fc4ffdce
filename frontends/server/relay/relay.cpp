#include "server/relay/relay.hpp"

namespace takt::frontend {
namespace {

class RelaySocket final : public SocketSession {
public:
    RelaySocket(RelayRooms& rooms, std::string room) : rooms_{rooms}, room_{std::move(room)} {}

    [[nodiscard]] bool is_binary() const override { return true; }

    void check(ReplyCallback answer) override { answer({200, "{}"}); }

    void start(const std::shared_ptr<Listener>& listener) override {
        try {
            member_.emplace(rooms_, room_,
                            [weak = std::weak_ptr{listener}](const SharedText& message) {
                                if (const std::shared_ptr<Listener> open = weak.lock()) {
                                    open->send(message);
                                }
                            });
        } catch (const HttpError& refusal) {
            listener->close_with(Reply::error(refusal));
        }
    }

    void on_message(std::string_view message,
                    const std::shared_ptr<Listener>& /*listener*/) override {
        member_ ? member_->say(message) : void();
    }

private:
    RelayRooms& rooms_;
    std::string room_;
    std::optional<RelayRooms::Member> member_;
};

}  // namespace

std::unique_ptr<SocketSession> Relay::socket_for(std::string_view target) {
    if (!site_.options.relays) {
        throw HttpError{404, "this server was started without --relay"};
    }
    const std::string room{target.substr(relay_path.size())};
    reading_request([&] { check_room_name(room); });
    return std::make_unique<RelaySocket>(rooms_, room);
}

void Relay::listen(std::uint16_t port) {
    const std::string& host = site_.options.host;
    udp_.emplace(LinkOptions{port, host == "::"    ? "0.0.0.0"
                                   : host == "::1" ? "127.0.0.1"
                                                   : host},
                 site_.options.max_connections);
    thread_ = std::thread{[this] {
        while (!is_stopping_) {
            try {
                serve_udp();
            } catch (const std::exception& error) {
                site_.warn(std::string{"the relay has lost a message: "} + error.what());
            }
        }
    }};
}

void Relay::stop() {
    is_stopping_ = true;
    thread_.joinable() ? thread_.join() : void();
}

// ENet cannot be woken from another thread, so a browser's message waits here for a millisecond.
void Relay::serve_udp() {
    using namespace std::chrono_literals;
    if (const std::optional<UdpHost::Happening> happening =
            udp_->next(udp_members_.empty() ? 100ms : 1ms)) {
        handle(*happening);
    }
    std::unique_lock lock{mutex_};
    const std::vector<Letter> letters = std::exchange(outbox_, {});
    lock.unlock();
    for (const auto& [connection, joining, message] : letters) {
        if (const auto found = udp_members_.find(connection);
            found != udp_members_.end() && found->second.joining == joining) {
            udp_->send(connection, *message);
        }
    }
}

void Relay::handle(const UdpHost::Happening& happening) {
    using What = UdpHost::Happening::Kind;
    const std::size_t connection = happening.connection;
    if (happening.kind == What::message) {
        const auto found = udp_members_.find(connection);
        return found == udp_members_.end() ? void() : found->second.member->say(happening.bytes);
    }
    udp_members_.erase(connection);
    if (happening.kind != What::room) {
        return;
    }
    const auto deliver = [this, connection, joining = ++joinings_](const SharedText& message) {
        const std::lock_guard lock{mutex_};
        outbox_.push_back({connection, joining, message});
    };
    try {
        check_room_name(happening.bytes);
        udp_members_.emplace(connection,
                             UdpMember{joinings_, std::make_unique<RelayRooms::Member>(
                                                      rooms_, happening.bytes, deliver)});
    } catch (const Error&) {
        udp_->close(connection);
    }
}

}  // namespace takt::frontend
