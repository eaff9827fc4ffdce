// Maps requests to their handlers, independently of sockets.

#pragma once

#include "server/reply.hpp"

namespace takt::frontend {

class Lobby;

inline constexpr std::size_t max_body = 65'536;

struct Request {
    std::string method;
    std::string target;  ///< A path, with an optional query.
    std::string token;
    bool is_from_another_site = false;  ///< A browser sent it for a page that is not allowed.
    std::string body{};
    bool is_from_another_origin = false;  ///< As above, for any page but the server's own.
    bool is_to_loopback = false;          ///< Its Host header names this machine.
};

/// Handles a request. `answer` is always called, either at once or later.
void route(Lobby& lobby, Request request, const ReplyCallback& answer);

}  // namespace takt::frontend
