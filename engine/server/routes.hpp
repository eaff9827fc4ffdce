// What each path means. It knows nothing of sockets.

#pragma once

#include "server/exact_numbers.hpp"
#include "server/listener.hpp"
#include "server/reply.hpp"

#include <memory>

namespace takt::detail {

class Lobby;
class Room;

inline constexpr std::size_t max_body = 65'536;

struct Request {
    std::string method;
    std::string target;  ///< A path, and maybe a query.
    std::string token;
    bool is_from_another_site = false;  ///< A browser has sent it for another site's page.
    std::string body{};
};

/// Every request gets its answer, now or later.
void route(Lobby& lobby, Request request, const Answer& answer);

/// A client's place at a match, for as long as its WebSocket is open.
class Stream {
public:
    /// Throws `Refusal`.
    Stream(Lobby& lobby, const Request& request);

    void start(const std::shared_ptr<Listener>& listener) const;
    void hear(std::string_view message, const std::shared_ptr<Listener>& listener) const;

private:
    std::shared_ptr<Room> room_;
    std::size_t viewer_;
    Numbers numbers_;
    std::int64_t since_;
};

}  // namespace takt::detail
