#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace bench {

struct Post {
    std::string path;
    std::string token;
    std::string body;
};

/// HTTP connections to a port on loopback, each with one request under way. They share the
/// processor with the server, so they do as little as they can.
class Clients {
public:
    Clients(std::uint16_t port, std::size_t count);
    Clients(const Clients&) = delete;
    Clients& operator=(const Clients&) = delete;
    ~Clients();

    /// Makes `count` requests, and gives the seconds that each took. Throws unless each gets status
    /// 200.
    std::vector<double> post(std::size_t count, const std::function<Post(std::size_t)>& make,
                             const std::function<void(std::size_t, std::string_view)>& take);

private:
    std::vector<int> sockets_;
    int poller_;
};

double seconds_now();

}  // namespace bench
