#pragma once

// Lines of text over a Unix socket. They come and go while their `io_context` is run.

#include <boost/asio/io_context.hpp>
#include <boost/asio/local/stream_protocol.hpp>

#include <optional>

namespace takt::frontend {

using LocalProtocol = boost::asio::local::stream_protocol;

/// One end of a connection. It never waits.
class LineSocket : public std::enable_shared_from_this<LineSocket> {
public:
    static constexpr std::size_t max_line = std::size_t{16} << 20U;
    static constexpr std::size_t max_unsent = std::size_t{256} << 20U;

    explicit LineSocket(LocalProtocol::socket socket);

    /// Throws `Error` if nothing listens there.
    static std::shared_ptr<LineSocket> connect(boost::asio::io_context& context,
                                               const std::string& path);

    /// The next line that has come whole. If one is too long, this throws `Error` and reading ends.
    std::optional<std::string> take_line();
    void send(const std::string& line);

    /// Whether nothing more will come, and whether nothing more can be sent.
    [[nodiscard]] bool has_ended() const { return ended_ && received_.empty(); }
    [[nodiscard]] bool is_broken() const { return broken_; }
    [[nodiscard]] bool has_unsent() const { return !unsent_.empty(); }

private:
    template <class Then>
    void when(LocalProtocol::socket::wait_type ready, bool& is_waiting, Then then);
    void receive();
    void flush();

    LocalProtocol::socket socket_;
    std::string received_;
    std::string unsent_;
    bool ended_ = false;
    bool broken_ = false;
    bool waits_to_read_ = false;
    bool waits_to_write_ = false;
    bool waits_for_error_ = false;
};

/// A socket at a path that only this user can connect to. It replaces one that a dead process left.
class SocketListener {
public:
    using Accept = std::function<void(std::shared_ptr<LineSocket>)>;

    SocketListener(boost::asio::io_context& context, std::string path, Accept accept);
    SocketListener(const SocketListener&) = delete;
    SocketListener& operator=(const SocketListener&) = delete;
    ~SocketListener();

private:
    void accept_next();

    std::string path_;
    LocalProtocol::acceptor acceptor_;
    Accept accept_;
};

}  // namespace takt::frontend
