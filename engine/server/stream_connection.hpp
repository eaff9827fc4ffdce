#pragma once

#include "server/connection.hpp"

#include <boost/beast/websocket.hpp>

#include <deque>

namespace takt::detail {

namespace websocket = beast::websocket;

class StreamConnection final : public Connection,
                               public Listener,
                               public std::enable_shared_from_this<StreamConnection> {
public:
    StreamConnection(Network::Hub& hub, TcpSocket socket, Stream stream)
        : Connection{hub}, socket_{std::move(socket)}, stream_{std::move(stream)} {}

    void start(const HttpRequest& request) {
        enrol(shared_from_this());
        socket_.set_option(
            websocket::stream_base::timeout{hub_.options.idle, hub_.options.idle, true});
        socket_.read_message_max(max_body);
        socket_.auto_fragment(false);
        const bool offers_takt =
            http::token_list{request[http::field::sec_websocket_protocol]}.exists("takt");
        socket_.set_option(
            websocket::stream_base::decorator([offers_takt](websocket::response_type& response) {
                response.set(http::field::server, "takt");
                if (offers_takt) {
                    response.set(http::field::sec_websocket_protocol, "takt");
                }
            }));
        socket_.async_accept(request, [self = shared_from_this()](beast::error_code failed) {
            if (!failed) {
                self->stream_.start(self);
                self->read();
            }
        });
    }

    void send(std::string message) override {
        on_own_thread([message = std::move(message)](StreamConnection& self) mutable {
            self.queue(std::move(message));
        });
    }

    void when_drained(std::function<void()> more) override {
        on_own_thread([more = std::move(more)](StreamConnection& self) {
            self.unsent_.empty() ? more() : void(self.more_ = more);
        });
    }

    void close_with(std::string message) override {
        send(std::move(message));
        on_own_thread([](StreamConnection& self) {
            self.close({websocket::close_code::policy_error, "see the last message"});
        });
    }

    void hang_up() override {
        close({websocket::close_code::going_away, "the server is stopping"});
    }

private:
    template <class Step>
    void on_own_thread(Step step) {
        asio::post(hub_.context,
                   [self = shared_from_this(), step = std::move(step)]() mutable { step(*self); });
    }

    void read() {
        socket_.async_read(
            received_, [self = shared_from_this()](beast::error_code failed, std::size_t /*size*/) {
                if (failed) {
                    return;
                }
                if (!self->closing_) {
                    self->stream_.hear({static_cast<const char*>(self->received_.data().data()),
                                        self->received_.size()},
                                       self);
                }
                self->received_.clear();
                self->read();
            });
    }

    /// One message may be of any size, so the one being written and the newest do not count.
    void queue(std::string message) {
        if (closing_) {
            return;
        }
        if (behind_ > hub_.options.send_queue) {
            unsent_.resize(1);
            behind_ = 0;
            return close(
                {websocket::close_code::policy_error, "too far behind: connect again with since"});
        }
        behind_ += unsent_.empty() ? 0 : message.size();
        unsent_.push_back(std::move(message));
        if (unsent_.size() == 1) {
            write();
        }
    }

    void write() {
        socket_.async_write(
            asio::buffer(unsent_.front()),
            [self = shared_from_this()](beast::error_code failed, std::size_t /*size*/) {
                if (failed) {
                    return beast::close_socket(self->socket_.next_layer());
                }
                self->unsent_.pop_front();
                self->after_writing();
            });
    }

    void after_writing() {
        if (!unsent_.empty()) {
            behind_ -= unsent_.front().size();
            write();
        } else if (closing_) {
            socket_.async_close(*closing_, [self = shared_from_this()](beast::error_code) {});
        } else if (more_) {
            std::exchange(more_, {})();
        }
    }

    void close(const websocket::close_reason& reason) {
        if (!closing_) {
            closing_ = reason;
            unsent_.empty() ? after_writing() : void();
        }
    }

    websocket::stream<TcpSocket, false> socket_;
    Stream stream_;
    beast::flat_buffer received_;
    std::deque<std::string> unsent_;  ///< The first is being written.
    std::size_t behind_ = 0;
    std::function<void()> more_;
    std::optional<websocket::close_reason> closing_;
};

}  // namespace takt::detail
