// Maps request paths to their handlers, independently of sockets.

#pragma once

#include "server/exact_numbers.hpp"
#include "server/listener.hpp"
#include "server/reply.hpp"

#include <memory>

namespace takt::frontend {

class Lobby;
class Room;

inline constexpr std::size_t max_body = 65'536;

struct Request {
    std::string method;
    std::string target;  ///< A path, with an optional query.
    std::string token;
    bool is_from_another_site = false;  ///< A browser sent it for another site's page.
    std::string body{};
};

/// Handles a request. `answer` is always called, either at once or later.
void route(Lobby& lobby, Request request, const ReplyCallback& answer);

/// A client's session with a match, which lasts as long as its WebSocket is open.
class Stream {
public:
    /// Throws `HttpError`.
    Stream(Lobby& lobby, const Request& request);

    void start(const std::shared_ptr<Listener>& listener) const;
    void on_message(std::string_view message, const std::shared_ptr<Listener>& listener) const;

private:
    std::shared_ptr<Room> room_;
    std::size_t viewer_;
    NumberFormat numbers_;
    std::int64_t since_;
};

}  // namespace takt::frontend
