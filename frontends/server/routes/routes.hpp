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
};

/// Handles a request. `answer` is always called, either at once or later.
void route(Lobby& lobby, Request request, const ReplyCallback& answer);

}  // namespace takt::frontend
