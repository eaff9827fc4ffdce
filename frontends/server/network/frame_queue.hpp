// The sending side of a WebSocket. Beast writes each message with a system call of its own, which
// costs more than a move in a game. So the server frames its messages itself, and writes all that
// are waiting at once. Beast still reads, and what it writes joins the same queue.

#pragma once

#include "server/network/connection.hpp"

#include <boost/beast/websocket/teardown.hpp>
#include <boost/container/devector.hpp>
#include <boost/container/static_vector.hpp>

namespace takt::frontend {

/// The bytes that wait to be sent on one socket. It copies no message.
class FrameQueue {
public:
    [[nodiscard]] bool empty() const { return frames_.empty(); }
    [[nodiscard]] std::size_t bytes() const { return bytes_; }
    [[nodiscard]] std::size_t bytes_behind_first() const {
        return empty() ? 0 : bytes_ - frames_.front().size();
    }

    void add_bytes(SharedText bytes) { add({.body = std::move(bytes)}); }

    /// Adds a whole, unmasked frame, as in section 5.2 of RFC 6455.
    void add_message(SharedText message, bool is_binary) {
        const std::uint64_t size = message->size();
        const std::uint8_t length_bytes = size < 126 ? 0 : size <= UINT16_MAX ? 2 : 8;
        Frame frame{std::move(message),
                    {is_binary ? std::uint8_t{0x82} : std::uint8_t{0x81},
                     static_cast<std::uint8_t>(length_bytes == 0   ? size
                                               : length_bytes == 2 ? 126
                                                                   : 127)},
                    static_cast<std::uint8_t>(2 + length_bytes)};
        for (unsigned i = 0; i != length_bytes; ++i) {
            frame.head.at(2 + i) = static_cast<std::uint8_t>(size >> (8 * (length_bytes - 1 - i)));
        }
        add(std::move(frame));
    }

    /// The first frame stays, because a part of it may have been sent.
    void drop_all_but_first() {
        frames_.resize(1);
        bytes_ = frames_.front().size();
    }

    /// Writes until the queue is empty, or until the socket fails or would block.
    beast::error_code write_to(TcpSocket& socket) {
        beast::error_code failed;
        while (!empty() && !failed) {
            boost::container::static_vector<asio::const_buffer, 16> parts;
            std::size_t to_skip = sent_;
            for (std::size_t i = 0; i != std::min(frames_.size(), parts.capacity() / 2); ++i) {
                for (const asio::const_buffer& part :
                     {asio::const_buffer{frames_[i].head.data(), frames_[i].head_size},
                      asio::const_buffer{frames_[i].body->data(), frames_[i].body->size()}}) {
                    parts.push_back(part + to_skip);
                    to_skip -= std::min(to_skip, part.size());
                }
            }
            for (sent_ += socket.write_some(parts, failed);
                 !empty() && sent_ >= frames_.front().size(); frames_.pop_front()) {
                sent_ -= frames_.front().size();
                bytes_ -= frames_.front().size();
            }
        }
        empty() ? frames_.clear() : void();  // This moves the start back to the front.
        return failed;
    }

private:
    struct Frame {
        SharedText body;
        std::array<std::uint8_t, 10> head{};
        std::uint8_t head_size = 0;

        [[nodiscard]] std::size_t size() const { return head_size + body->size(); }
    };

    void add(Frame frame) {
        frames_.push_back(std::move(frame));
        bytes_ += frames_.back().size();
    }

    boost::container::devector<Frame> frames_;  ///< A deque would hold a kilobyte while empty.
    std::size_t bytes_ = 0;
    std::size_t sent_ = 0;  ///< Of the first frame.
};

/// A stream for Beast that reads from a socket, and hands what is written to a function.
class DivertedSocket {
public:
    using executor_type = Executor;

    DivertedSocket(TcpSocket socket, std::function<void(std::string)> write)
        : socket_{std::move(socket)}, write_{std::move(write)} {}

    executor_type get_executor() { return socket_.get_executor(); }
    TcpSocket& next_layer() { return socket_; }

    template <class Buffers, class Handler>
    void async_read_some(const Buffers& buffers, Handler&& handler) {
        socket_.async_read_some(buffers, std::forward<Handler>(handler));
    }

    template <class Buffers, class Handler>
    void async_write_some(const Buffers& buffers, Handler&& handler) {
        write_(beast::buffers_to_string(buffers));
        asio::post(get_executor(),
                   beast::bind_front_handler(std::forward<Handler>(handler), beast::error_code{},
                                             asio::buffer_size(buffers)));
    }

    template <class Handler>
    friend void async_teardown(beast::role_type role, DivertedSocket& stream, Handler&& handler) {
        beast::websocket::async_teardown(role, stream.socket_, std::forward<Handler>(handler));
    }

private:
    TcpSocket socket_;
    std::function<void(std::string)> write_;
};

}  // namespace takt::frontend
