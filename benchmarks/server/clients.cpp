#include "clients.hpp"

#include <arpa/inet.h>
#include <sys/epoll.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <span>
#include <system_error>

namespace bench {
namespace {

template <class T>
T checked(T result, const char* call) {
    return result >= 0 ? result : throw std::system_error{errno, std::generic_category(), call};
}

struct Exchange {
    std::size_t number = 0;
    double began = 0;
    std::string reply;
};

/// Empty until it has all come.
std::string_view body_of(const std::string& reply) {
    const std::size_t blank = reply.find("\r\n\r\n");
    if (blank == std::string::npos ||
        reply.size() - blank - 4 <
            std::stoul(reply.substr(reply.find("Content-Length:") + 15, 12))) {
        return {};
    }
    return reply.starts_with("HTTP/1.1 200") ? std::string_view{reply}.substr(blank + 4)
                                             : throw std::runtime_error{reply};
}

}  // namespace

double seconds_now() {
    return std::chrono::duration<double>{std::chrono::steady_clock::now().time_since_epoch()}
        .count();
}

Clients::Clients(std::uint16_t port, std::size_t count)
    : poller_{checked(::epoll_create1(0), "epoll")} {
    const sockaddr_in place{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
    while (sockets_.size() != count) {
        epoll_event event{EPOLLIN, {.u64 = sockets_.size()}};
        sockets_.push_back(checked(::socket(AF_INET, SOCK_STREAM, 0), "socket"));
        checked(::connect(sockets_.back(), reinterpret_cast<const sockaddr*>(&place), sizeof place),
                "connect");
        checked(::epoll_ctl(poller_, EPOLL_CTL_ADD, sockets_.back(), &event), "epoll");
    }
}

Clients::~Clients() {
    for (const int socket : sockets_) {
        ::close(socket);
    }
    ::close(poller_);
}

std::vector<double> Clients::post(std::size_t count, const std::function<Post(std::size_t)>& make,
                                  const std::function<void(std::size_t, std::string_view)>& take) {
    std::vector<Exchange> exchanges(sockets_.size());
    std::size_t sent = 0;
    const auto send_next = [&](std::size_t client) {
        if (sent != count) {
            const Post post = make(sent);
            const std::string text =
                "POST " + post.path + " HTTP/1.1\r\nHost: localhost\r\n" +
                (post.token.empty() ? "" : "Authorization: Bearer " + post.token + "\r\n") +
                "Content-Length: " + std::to_string(post.body.size()) + "\r\n\r\n" + post.body;
            exchanges[client] = {sent++, seconds_now(), {}};
            checked(::send(sockets_[client], text.data(), text.size(), MSG_NOSIGNAL), "send");
        }
    };
    for (std::size_t client = 0; client != sockets_.size(); ++client) {
        send_next(client);
    }
    std::vector<double> waits;
    std::array<epoll_event, 256> events{};
    std::array<char, 4096> buffer{};
    while (waits.size() != count) {
        const int ready = checked(::epoll_wait(poller_, events.data(), events.size(), -1), "epoll");
        for (const epoll_event& event : std::span{events}.first(static_cast<std::size_t>(ready))) {
            const std::size_t client = event.data.u64;
            const ssize_t size = ::recv(sockets_[client], buffer.data(), buffer.size(), 0);
            Exchange& exchange = exchanges[client];
            exchange.reply.append(buffer.data(),
                                  size > 0 ? static_cast<std::size_t>(size)
                                           : throw std::runtime_error{"the server hung up"});
            if (const std::string_view body = body_of(exchange.reply); !body.empty()) {
                waits.push_back(seconds_now() - exchange.began);
                take(exchange.number, body);
                send_next(client);
            }
        }
    }
    return waits;
}

}  // namespace bench
