#pragma once

#include "server/network/listener.hpp"

namespace takt::frontend {

/// What a WebSocket is used for. Its functions are called on the network's thread.
class SocketSession {
public:
    SocketSession() = default;
    SocketSession(const SocketSession&) = delete;
    SocketSession& operator=(const SocketSession&) = delete;
    virtual ~SocketSession() = default;

    /// Whether its messages are bytes, and not text.
    [[nodiscard]] virtual bool is_binary() const { return false; }

    /// Answers with status 200 if the socket may be opened. Throws `HttpError`.
    virtual void check(ReplyCallback answer) = 0;

    virtual void start(const std::shared_ptr<Listener>& listener) = 0;
    virtual void on_message(std::string_view message,
                            const std::shared_ptr<Listener>& listener) = 0;
};

}  // namespace takt::frontend
