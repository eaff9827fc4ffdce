#pragma once

#include "server/network/http_connection.hpp"

#include <deque>

namespace takt::frontend {

/// Accepts connections. It reserves a few file descriptors, so that when the process runs out, a
/// client still gets an error response instead of waiting in the kernel's accept queue.
class Network::ListeningSocket {
public:
    /// Throws `Error` if it cannot listen.
    explicit ListeningSocket(SharedState& shared_state)
        : shared_state_{shared_state},
          acceptor_{shared_state.context},
          pause_{shared_state.context} {
        const ServerOptions& options = shared_state.options;
        try {
            const asio::ip::tcp::endpoint place =
                *asio::ip::tcp::resolver{shared_state.context}
                     .resolve(options.host, std::to_string(options.port))
                     .begin();
            acceptor_.open(place.protocol());
            acceptor_.set_option(asio::socket_base::reuse_address{true});
            acceptor_.bind(place);
            acceptor_.listen();
            place_ = acceptor_.local_endpoint();
        } catch (const boost::system::system_error& error) {
            throw Error{"cannot listen on " + options.host + ", port " +
                        std::to_string(options.port) + ": " + error.code().message()};
        }
        spares_.reserve(spare_count);
        refill_spares();
    }

    [[nodiscard]] std::uint16_t port() const { return place_.port(); }

    /// Starts accepting, or restarts after an exception that may have broken the accept loop.
    void start() {
        if (acceptor_.is_open()) {
            acceptor_.cancel();
            pause_.cancel();
            accept_next();
        }
    }

    void close() { acceptor_.close(); }

private:
    static constexpr std::size_t spare_count = 4;

    [[nodiscard]] bool has_ended(beast::error_code failed) const {
        return failed == asio::error::operation_aborted || !acceptor_.is_open();
    }

    void accept_next() {
        acceptor_.async_accept([this](beast::error_code failed, TcpSocket socket) {
            if (has_ended(failed)) {
                return;
            }
            if (!failed) {
                admit(std::move(socket));
                return accept_next();
            }
            // Accept fails for lack of descriptors even if no client is waiting, so wait for one.
            acceptor_.async_wait(asio::socket_base::wait_read,
                                 [this, failed](beast::error_code later) {
                                     has_ended(later) ? void() : recover_from(failed);
                                 });
        });
    }

    void admit(TcpSocket socket) {
        beast::error_code ignored;
        socket.set_option(asio::ip::tcp::no_delay{true}, ignored);
        const bool has_room = refill_spares();
        if (!has_room) {
            warn(
                "out of descriptors, so new connections get status 503: raise ulimit -n, or lower "
                "--max-connections");
        }
        while (!turned_away_.empty() && turned_away_.front().expired()) {
            turned_away_.pop_front();
        }
        const auto connection = std::make_shared<HttpConnection>(shared_state_, std::move(socket));
        if (!connection->start(has_room)) {
            turned_away_.push_back(connection);
        }
    }

    void recover_from(beast::error_code failed) {
        const bool lacks_descriptor = failed == asio::error::no_descriptors ||
                                      failed == boost::system::errc::too_many_files_open_in_system;
        if (lacks_descriptor && free_a_descriptor()) {
            return accept_next();
        }
        warn("cannot accept a connection: " + failed.message());
        pause_.expires_after(std::chrono::milliseconds{100});
        pause_.async_wait(
            [this](beast::error_code later) { has_ended(later) ? void() : accept_next(); });
    }

    /// Closes a spare descriptor, or else the oldest rejected client, which already has its error.
    bool free_a_descriptor() {
        if (!spares_.empty()) {
            spares_.pop_back();
            return true;
        }
        for (; !turned_away_.empty(); turned_away_.pop_front()) {
            if (const std::shared_ptr<Connection> oldest = turned_away_.front().lock()) {
                oldest->hang_up();
                turned_away_.pop_front();
                return true;
            }
        }
        return false;
    }

    /// Reopens the spare descriptors. Returns whether all of them are open.
    bool refill_spares() {
        while (spares_.size() != spare_count) {
            TcpSocket spare{shared_state_.context};
            beast::error_code failed;
            if (spare.open(place_.protocol(), failed); failed) {
                return false;
            }
            spares_.push_back(std::move(spare));
        }
        return true;
    }

    /// Logs at most once in ten seconds, so that a flood of clients cannot fill the log.
    void warn(const std::string& text) {
        if (const auto now = std::chrono::steady_clock::now(); now >= may_warn_at_) {
            may_warn_at_ = now + std::chrono::seconds{10};
            shared_state_.site.warn(text);
        }
    }

    SharedState& shared_state_;
    asio::basic_socket_acceptor<asio::ip::tcp, Executor> acceptor_;
    asio::steady_timer pause_;
    asio::ip::tcp::endpoint place_;
    std::vector<TcpSocket> spares_;
    std::deque<std::weak_ptr<Connection>> turned_away_;
    std::chrono::steady_clock::time_point may_warn_at_;
};

}  // namespace takt::frontend
