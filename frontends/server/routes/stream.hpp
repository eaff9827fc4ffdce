#pragma once

#include "server/match/subscribers.hpp"
#include "server/network/socket_session.hpp"
#include "server/routes/routes.hpp"

namespace takt::frontend {

class Room;

/// A client's session with a match, which lasts as long as its WebSocket is open.
class Stream final : public SocketSession {
public:
    /// Throws `HttpError`.
    Stream(Lobby& lobby, const Request& request);

    /// Answers with status 200 if the match exists and the client may watch it. Throws `HttpError`.
    void check(ReplyCallback answer) override;

    void start(const std::shared_ptr<Listener>& listener) override;
    void on_message(std::string_view message, const std::shared_ptr<Listener>& listener) override;

private:
    Services* services_;
    std::shared_ptr<const Caller> caller_;
    std::shared_ptr<Room> room_;
    StreamOptions options_;
};

}  // namespace takt::frontend
