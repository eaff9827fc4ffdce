#pragma once

#include "server/network/connection.hpp"
#include "server/network/frame_queue.hpp"
#include "server/network/http_date.hpp"

#include <takt/platform.hpp>

#include <boost/beast/websocket.hpp>

namespace takt::frontend {

namespace websocket = beast::websocket;

/// A WebSocket connection. Invariant: the client gets every message in order, or is disconnected.
class StreamConnection final : public Connection,
                               public Listener,
                               public std::enable_shared_from_this<StreamConnection> {
public:
    /// `stream` is null if the client is to be refused.
    StreamConnection(Network::SharedState& shared_state, TcpSocket socket,
                     std::unique_ptr<SocketSession> stream)
        : Connection{shared_state},
          socket_{std::move(socket),
                  [this](std::string bytes) { queue_own_bytes(std::move(bytes)); }},
          timer_{shared_state.context},
          stream_{std::move(stream)} {}

    void start(const HttpRequest& request, const Reply& verdict) {
        register_connection(shared_from_this());
        // Beast's own idle timeout would drop a client whose ping is queued behind a long view.
        socket_.set_option(websocket::stream_base::timeout{shared_state_.options.idle,
                                                           websocket::stream_base::none(), false});
        socket_.control_callback(
            [this](websocket::frame_type, beast::string_view) { heard_at_ = Clock::now(); });
        socket_.read_message_max(max_body);
        tcp().non_blocking(true);
        const bool offers_takt =
            http::token_list{request[http::field::sec_websocket_protocol]}.exists("takt");
        socket_.set_option(
            websocket::stream_base::decorator([offers_takt](websocket::response_type& response) {
                complete(response, offers_takt);
            }));
        socket_.async_accept(request, then([verdict](StreamConnection& self) {
                                 self.watch(self.half_idle());
                                 self.stream_ ? self.stream_->start(self.shared_from_this())
                                              : self.close_with(verdict);
                                 self.read();
                             }));
    }

    void send(SharedText message) override {
        std::unique_lock lock{inbox_mutex_};
        retry_until_allocated([&] { inbox_.push_back(message); });
        if (inbox_.size() == 1) {
            lock.unlock();
            on_own_thread([](StreamConnection& self) { self.take_inbox(); });
        }
    }

    void when_drained(std::function<void()> more) override {
        retry_until_allocated([&] {
            on_own_thread([more](StreamConnection& self) {
                self.unsent_.empty() ? more() : void(self.more_ = more);
            });
        });
    }

    void close_with(const Reply& error) override {
        send(retry_until_allocated([&] { return shared_text(error_message(error, {})); }));
        on_own_thread([](StreamConnection& self) {
            self.close({websocket::close_code::policy_error, "see the last message"});
        });
    }

    void hang_up() override {
        close({websocket::close_code::going_away, "the server is stopping"});
    }

private:
    /// The timeout for a client that reads nothing while its backlog exceeds `send_queue` bytes.
    static constexpr std::chrono::seconds short_stall_timeout{5};

    static void complete(websocket::response_type& response, bool offers_takt) {
        response.set(http::field::server, "takt");
        response.set(http::field::date, http_date());
        if (offers_takt) {
            response.set(http::field::sec_websocket_protocol, "takt");
        }
        if (response.result() == http::status::upgrade_required) {
            response.set(http::field::upgrade, "websocket");
            response.set(http::field::connection, "Upgrade, close");
        }
    }

    /// A completion handler that runs `step`. It disconnects if the I/O failed or the step throws.
    template <class Step>
    struct Then {
        void operator()(beast::error_code failed = {}, std::size_t /*size*/ = 0) const {
            try {
                failed ? self->cut() : step(*self);
            } catch (const std::exception&) {
                self->cut();
            }
        }

        std::shared_ptr<StreamConnection> self;
        Step step;
    };

    template <class Step>
    Then<Step> then(const Step& step) {
        return {shared_from_this(), step};
    }

    template <class Step>
    void on_own_thread(const Step& step) {
        retry_until_allocated([&] { asio::post(shared_state_.context, then(step)); });
    }

    // Reading a whole message at once would keep a larger buffer for each idle connection.
    void read() {
        socket_.async_read_some(
            asio::buffer(piece_),
            [self = shared_from_this()](beast::error_code failed, std::size_t size) {
                self->then([size](StreamConnection& same) { same.after_reading(size); })(failed);
            });
    }

    void after_reading(std::size_t size) {
        heard_at_ = Clock::now();
        const std::string_view piece{piece_.data(), size};
        if (!socket_.is_message_done()) {
            received_ += piece;
            return read();
        }
        std::string whole = std::exchange(received_, {});
        if (!closing_ && stream_) {
            stream_->on_message(whole.empty() ? piece : whole += piece, shared_from_this());
        }
        read();
    }

    TcpSocket& tcp() { return socket_.next_layer().next_layer(); }

    void take_inbox() {
        {
            const std::lock_guard lock{inbox_mutex_};
            inbox_.swap(taken_);
        }
        for (SharedText& message : taken_) {
            if (!closing_ && socket_.is_open() && has_room()) {
                unsent_.add_message(std::move(message), stream_ && stream_->is_binary());
            }
        }
        taken_.clear();
        write();
        if (stall_timeout() < shared_state_.options.idle &&
            timer_.expiry() > Clock::now() + stall_timeout()) {
            watch(stall_timeout());
        }
    }

    /// Takes what Beast writes: the response to the handshake, pings, pongs and the close frame.
    void queue_own_bytes(std::string bytes) {
        if (unsent_.bytes_behind_first() > shared_state_.options.send_queue + max_body) {
            return cut();  // The client sends pings, and does not read the answers.
        }
        unsent_.add_bytes(shared_text(std::move(bytes)));
        write();
    }

    /// One message may be of any size, so the limit here excludes the message being written and the
    /// new one. `check_time` counts them all.
    bool has_room() {
        const auto is_over = [&] {
            return unsent_.bytes_behind_first() > shared_state_.options.send_queue;
        };
        is_over() ? write() : void();
        if (is_over()) {
            unsent_.drop_all_but_first();
            close(
                {websocket::close_code::policy_error, "too far behind: connect again with since"});
        }
        return !closing_;
    }

    void write() {
        if (is_waiting_to_write_ || unsent_.empty()) {
            return;
        }
        const beast::error_code failed = unsent_.write_to(tcp());
        if (failed != asio::error::would_block) {
            return failed ? cut() : after_draining();
        }
        is_waiting_to_write_ = true;
        tcp().async_wait(asio::socket_base::wait_write, then([](StreamConnection& self) {
                             self.is_waiting_to_write_ = false;
                             self.write();
                         }));
    }

    void after_draining() {
        if (closing_ && !std::exchange(has_said_goodbye_, true)) {
            on_own_thread([reason = *closing_](StreamConnection& self) {
                self.socket_.async_close(reason,
                                         [kept = self.shared_from_this()](beast::error_code) {});
            });
        } else if (more_) {
            std::exchange(more_, {})();
        }
    }

    [[nodiscard]] Clock::duration half_idle() const {
        return Clock::duration{shared_state_.options.idle} / 2;
    }

    /// Returns how long the client may go without reading any of its backlog.
    [[nodiscard]] Clock::duration stall_timeout() const {
        const bool holds_much = unsent_.bytes() > shared_state_.options.send_queue;
        return holds_much ? std::min(shared_state_.options.idle, short_stall_timeout)
                          : shared_state_.options.idle;
    }

    void watch(Clock::duration wait) {
        timer_.expires_after(wait);
        timer_.async_wait([weak = weak_from_this()](beast::error_code cancelled) {
            if (const auto self = cancelled ? nullptr : weak.lock()) {
                self->then([](StreamConnection& same) { same.check_time(); })();
            }
        });
    }

    /// Enforces timeouts. A client with a backlog must keep reading it. Any other client must send
    /// something, if only the answer to a ping.
    void check_time() {
        const Clock::time_point now = Clock::now();
        const platform::SendProgress sending = platform::send_progress_of(tcp().native_handle());
        if (!unsent_.empty() || sending.has_backlog) {
            const Clock::duration quiet = sending.quiet_for.value_or(now - heard_at_);
            heard_at_ = std::max(heard_at_, now - quiet);
            return quiet >= stall_timeout() ? cut()
                                            : watch(std::min(stall_timeout() - quiet, half_idle()));
        }
        const Clock::duration silence = now - heard_at_;
        if (silence < half_idle()) {
            return watch(half_idle() - silence);
        }
        if (silence >= shared_state_.options.idle) {
            return cut();
        }
        if (!closing_ && !std::exchange(is_pinging_, true)) {
            socket_.async_ping({}, then([](StreamConnection& self) { self.is_pinging_ = false; }));
        }
        watch(shared_state_.options.idle - silence);
    }

    void close(const websocket::close_reason& reason) {
        if (!closing_) {
            closing_ = reason;
            unsent_.empty() ? after_draining() : void();
        }
    }

    /// Closes the socket at once. A close frame could not overtake a half-written message.
    void cut() {
        closing_.emplace();
        has_said_goodbye_ = true;
        beast::close_socket(tcp());
    }

    websocket::stream<DivertedSocket, false> socket_;
    asio::steady_timer timer_;
    std::unique_ptr<SocketSession> stream_;
    std::array<char, 256> piece_{};
    std::string received_;  ///< The earlier pieces of a long message.

    std::mutex inbox_mutex_;
    std::vector<SharedText> inbox_;  ///< Messages from other threads.
    std::vector<SharedText> taken_;

    FrameQueue unsent_;
    bool is_waiting_to_write_ = false;
    bool has_said_goodbye_ = false;
    std::function<void()> more_;
    std::optional<websocket::close_reason> closing_;
    Clock::time_point heard_at_ = Clock::now();
    bool is_pinging_ = false;
};

}  // namespace takt::frontend
