#pragma once

#include "server/network/request_head.hpp"
#include "server/network/stream_connection.hpp"

#include <takt/platform.hpp>

namespace takt::frontend {

/// An HTTP connection, which handles one request at a time.
class HttpConnection final : public Connection,
                             public std::enable_shared_from_this<HttpConnection> {
public:
    HttpConnection(Network::SharedState& shared_state, TcpSocket socket)
        : Connection{shared_state}, socket_{std::move(socket)}, timer_{shared_state.context} {}

    /// Starts reading, or rejects the client with status 503 and returns false. `has_room` says
    /// whether the process can spare the file descriptor.
    bool start(bool has_room) {
        watch();
        const bool is_within_limit =
            register_connection(shared_from_this()) <= shared_state_.options.max_connections;
        if (!is_within_limit) {
            respond(Reply::error(503, "over the limit of " +
                                          std::to_string(shared_state_.options.max_connections) +
                                          " connections"));
        } else if (!has_room) {
            respond(Reply::error(503, "the server has no descriptors left for more connections"));
        } else {
            read();
        }
        return is_within_limit && has_room;
    }

    void hang_up() override {
        keep_alive_ = false;
        if (!answering_) {
            beast::close_socket(socket_);
        }
    }

private:
    static constexpr std::uint32_t max_headers = 16'384;

    /// Arms the timer. It is not reset for each request: `limit_` is checked only when it expires.
    void watch() {
        timer_.expires_at(std::min(limit_, Clock::now() + shared_state_.options.idle));
        timer_.async_wait([weak = weak_from_this()](beast::error_code cancelled) {
            if (const auto self = cancelled ? nullptr : weak.lock()) {
                self->check_time();
            }
        });
    }

    /// Closes an idle connection. A client still receiving its reply, however slowly, is not idle.
    void check_time() {
        if (const auto now = Clock::now(); limit_ <= now) {
            limit_ = now -
                     platform::send_progress_of(socket_.native_handle())
                         .quiet_for.value_or(stall_timeout_) +
                     stall_timeout_;
            if (limit_ <= now) {
                return beast::close_socket(socket_);
            }
        }
        retry_until_allocated([&] { watch(); });
    }

    void read() {
        answering_ = is_head_ = false;
        allowed_origin_ = nullptr;
        limit_ = Clock::now() + shared_state_.options.idle;
        parser_.emplace();
        parser_->header_limit(max_headers);
        parser_->body_limit(max_body);
        http::async_read_header(
            socket_, received_, *parser_,
            [self = shared_from_this()](beast::error_code failed, std::size_t /*size*/) {
                failed ? self->after_reading(failed) : self->after_head();
            });
    }

    void after_head() {
        is_head_ = parser_->get().method() == http::verb::head;
        try {
            check_head(parser_->get());
        } catch (const HttpError& refusal) {
            keep_alive_ = false;
            return respond(Reply::error(refusal));
        }
        parser_->is_done() ? after_reading({}) : read_body();
    }

    void read_body() {
        beast::error_code early;
        if (parser_->get().version() >= 11 &&
            beast::iequals(parser_->get()[http::field::expect], "100-continue")) {
            socket_.non_blocking(true, early);
            asio::write(socket_, asio::buffer(std::string_view{"HTTP/1.1 100 Continue\r\n\r\n"}),
                        early);
        }
        // Most bodies arrive together with their headers, and need no further read.
        if (!early && received_.size() != 0 &&
            received_.size() >= parser_->content_length().value_or(UINT64_MAX)) {
            received_.consume(parser_->put(received_.data(), early));
        }
        if (early || parser_->is_done()) {
            return after_reading(early);
        }
        http::async_read(
            socket_, received_, *parser_,
            [self = shared_from_this()](beast::error_code failed, std::size_t /*size*/) {
                self->after_reading(failed);
            });
    }

    void after_reading(beast::error_code failed) {
        allowed_origin_ = shared_state_.site.origins.find(parser_->get()[http::field::origin]);
        keep_alive_ = !failed && parser_->get().keep_alive();
        failed ? refuse(failed) : handle(parser_->get());
    }

    void refuse(beast::error_code failed) {
        if (failed == http::error::body_limit || failed == http::error::buffer_overflow) {
            respond(Reply::error(413, "the body is over the limit of 64 KiB"));
        } else if (failed == http::error::header_limit) {
            respond(Reply::error(431, "the headers are over the limit of 16 KiB"));
        } else if (failed != http::error::end_of_stream &&
                   failed.category() == make_error_code(http::error::bad_method).category()) {
            respond(Reply::error(400, "this is not HTTP: " + failed.message()));
        }
    }

    /// Returns a callback that any thread may call, and that runs `step` on the network's thread.
    ReplyCallback then(void (HttpConnection::*step)(const Reply&)) {
        return [self = shared_from_this(), step](const Reply& reply) {
            retry_until_allocated([&] {
                asio::post(self->shared_state_.context,
                           [self, step, reply] { (*self.*step)(reply); });
            });
        };
    }

    void handle(HttpRequest& message) {
        limit_ = Clock::time_point::max();
        answering_ = true;
        const bool is_upgrade = websocket::is_upgrade(message);
        try {
            const AllowedOrigins& origins = shared_state_.site.origins;
            const bool is_preflight =
                message.method() == http::verb::options &&
                message.count(http::field::access_control_request_method) != 0;
            if ((is_upgrade || is_preflight) && origins.excludes(origin_headers_in(message))) {
                throw HttpError{403, "the origin " + in_quotes(message[http::field::origin]) +
                                         " is not one that the server's --allow-origin names"};
            }
            if (is_preflight && allowed_origin_ != nullptr) {
                return respond({204, std::string{}});
            }
            Request request = request_in(message, origins);
            is_upgrade ? (stream_ = shared_state_.handlers.socket(request))
                             ->check(then(&HttpConnection::upgrade))
                       : shared_state_.handlers.request(std::move(request),
                                                        then(&HttpConnection::respond));
        } catch (...) {
            const Reply reply = shared_state_.site.reply_to_failure("a request has failed",
                                                                    {500, "see the server's log"});
            is_upgrade ? upgrade(reply) : respond(reply);
        }
    }

    /// Opens the WebSocket if `verdict` has status 200. It is also opened to tell a page why not.
    void upgrade(const Reply& verdict) {
        const HttpRequest& message = parser_.value().get();
        std::unique_ptr<SocketSession> stream = std::move(stream_);
        const bool is_from_a_page = hides_failed_handshake(message) || allowed_origin_ != nullptr;
        if (verdict.status != 200 && !is_from_a_page) {
            return respond(verdict);
        }
        shared_state_.site.refused += verdict.status != 200 ? 1U : 0U;
        std::make_shared<StreamConnection>(shared_state_, std::move(socket_),
                                           verdict.status == 200 ? std::move(stream) : nullptr)
            ->start(message, verdict);
    }

    void respond(const Reply& reply) {
        shared_state_.site.refused += reply.status >= 400 ? 1U : 0U;
        limit_ = Clock::now() + shared_state_.options.idle;
        write_head(reply);
        const std::array parts{asio::buffer(std::string_view{response_}),
                               asio::buffer(is_head_ ? std::string_view{} : *reply.body)};
        asio::async_write(socket_, parts,
                          [self = shared_from_this(), body = reply.body](beast::error_code failed,
                                                                         std::size_t /*size*/) {
                              if (!failed) {
                                  self->keep_alive_ ? self->read() : self->finish();
                              }
                          });
    }

    /// Formats the response headers by hand, which is safe as they hold no client input. Beast's
    /// serializer would take as long as playing the move.
    void write_head(const Reply& reply) {
        response_.assign("HTTP/1.1 ").append(std::to_string(reply.status)).append(" ");
        response_ += http::obsolete_reason(http::int_to_status(reply.status));
        if (reply.status == 204) {
            response_ +=
                "\r\nAccess-Control-Allow-Methods: GET, POST, DELETE"
                "\r\nAccess-Control-Allow-Headers: Authorization, Content-Type, Takt-Token"
                "\r\nAccess-Control-Max-Age: 7200";
        } else {
            response_.append("\r\nContent-Type: ").append(reply.content_type);
            response_.append("\r\nContent-Length: ").append(std::to_string(reply.body->size()));
        }
        if (allowed_origin_ != nullptr) {
            response_.append("\r\nAccess-Control-Allow-Origin: ").append(*allowed_origin_);
            response_ += "\r\nAccess-Control-Expose-Headers: Retry-After\r\nVary: Origin";
        }
        response_.append("\r\nDate: ").append(http_date());
        response_ += "\r\nCache-Control: no-store\r\nX-Content-Type-Options: nosniff";
        response_ += keep_alive_ ? "\r\nConnection: keep-alive" : "\r\nConnection: close";
        if (reply.status == 426) {
            response_ += ", Upgrade\r\nUpgrade: websocket";
        } else if (reply.allow != nullptr) {
            response_.append("\r\nAllow: ").append(reply.allow);
        } else if (reply.is_built_in_page) {
            response_ +=
                "\r\nContent-Security-Policy: default-src 'self'; img-src data:; frame-ancestors "
                "'none'";
        } else if (reply.status == 401) {
            response_ += "\r\nWWW-Authenticate: Bearer";
        } else if (reply.status == 429 || reply.status == 503) {
            response_ += "\r\nRetry-After: 1";
        }
        response_ += "\r\n\r\n";
    }

    /// Shuts down sending and discards further input. Closing with unread bytes would reset the
    /// connection, and the client might never see its error response.
    void finish() {
        beast::error_code ignored;
        socket_.shutdown(asio::socket_base::shutdown_send, ignored);
        stall_timeout_ = std::chrono::seconds{1};
        limit_ = Clock::now() + stall_timeout_;
        watch();
        received_.clear();
        discard();
    }

    void discard() {
        socket_.async_read_some(
            received_.prepare(4096),
            [self = shared_from_this()](beast::error_code failed, std::size_t /*size*/) {
                failed ? void() : self->discard();
            });
    }

    TcpSocket socket_;
    asio::steady_timer timer_;
    Clock::time_point limit_ = Clock::time_point::max();
    Clock::duration stall_timeout_ =
        shared_state_.options.idle;  ///< For a client that reads nothing.
    // The buffer is capped because the parser's limits exclude chunk headers and trailers.
    beast::flat_buffer received_{max_headers + max_body};
    std::optional<http::request_parser<http::string_body>> parser_;
    std::string response_;  ///< The status line and headers.
    const std::string* allowed_origin_ = nullptr;
    std::unique_ptr<SocketSession> stream_;  ///< While the request for it is being checked.
    bool keep_alive_ = false;
    bool answering_ = false;
    bool is_head_ = false;
};

}  // namespace takt::frontend
