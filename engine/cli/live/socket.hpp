// Lines of text over a Unix socket.

#pragma once

#include <memory>
#include <optional>
#include <string>

namespace takt::detail {

/// One end of a connection. It never waits.
class LineSocket {
public:
    static constexpr std::size_t max_line = std::size_t{16} << 20U;
    static constexpr std::size_t max_unsent = std::size_t{256} << 20U;

    explicit LineSocket(int number) : number_{number} {}
    LineSocket(const LineSocket&) = delete;
    LineSocket& operator=(const LineSocket&) = delete;
    ~LineSocket();

    /// Throws `Error` if nothing listens there.
    static std::unique_ptr<LineSocket> connect(const std::string& path);

    [[nodiscard]] int number() const { return number_; }

    /// What to wait for with `poll`.
    [[nodiscard]] short wanted() const;

    /// Reads and writes what it can.
    void exchange();

    /// The next line that has come whole. Throws `Error`, and hears no more, if one is too long.
    std::optional<std::string> take_line();

    void send(const std::string& line);

    /// Whether nothing more will come, and whether nothing more can be sent.
    [[nodiscard]] bool has_ended() const { return ended_ && received_.empty(); }
    [[nodiscard]] bool is_broken() const { return broken_; }
    [[nodiscard]] bool has_unsent() const { return !unsent_.empty(); }

private:
    void flush();

    int number_;
    std::string received_;
    std::string unsent_;
    bool ended_ = false;
    bool broken_ = false;
};

/// A socket at a path that only this user can connect to. It takes the place of one that a dead
/// process left.
class SocketListener {
public:
    explicit SocketListener(std::string path);
    SocketListener(const SocketListener&) = delete;
    SocketListener& operator=(const SocketListener&) = delete;
    ~SocketListener();

    [[nodiscard]] int number() const { return socket_.number(); }

    /// Null if nobody is waiting.
    [[nodiscard]] std::unique_ptr<LineSocket> accept() const;

private:
    std::string path_;
    LineSocket socket_;
};

}  // namespace takt::detail
