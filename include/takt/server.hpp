// A server for matches, over HTTP and WebSocket. Link `takt::server`.

#pragma once

#include <takt/model.hpp>

namespace takt {

/// Where a `Server` listens and stores, and its limits.
struct ServerOptions {
    std::string host = "127.0.0.1";
    std::uint16_t port = 8080;       ///< 0 takes any that is free.
    std::string data = "takt-data";  ///< The folder for its database.
    std::string admin_token{};       ///< If it is set, creating a match needs it.

    std::size_t max_connections = 10'000;  ///< One more gets status 503.

    /// Requests a second for each seat, and for a match's spectators together.
    std::uint32_t rate = 500;

    /// New matches a second. Of either rate, ten seconds' worth may come at once.
    std::uint32_t create_rate = 1000;

    /// The bytes that a stream may fall behind by.
    std::size_t send_queue = std::size_t{1} << 20U;

    /// After this, a silent connection is closed, and a match leaves memory.
    std::chrono::seconds idle{60};

    std::shared_ptr<spdlog::logger> logger{};  ///< By default, standard error.

    /// The bytes that a match's world may take when it is stored. A match is not created larger,
    /// and a move that would make it so is refused.
    std::size_t max_match = std::size_t{8} << 20U;
};

/// Serves from its own threads, from when it is made until it is destroyed. Then it answers what it
/// has begun, and closes. docs/server.md has the routes.
///
///     takt::Server server{{my_game()}, {.port = 9000, .data = "matches"}};
///     wait_for_a_signal();
class Server {
public:
    /// Throws `Error` if it cannot listen, or the folder is in use or cannot be opened.
    Server(const std::vector<Model>& models, const ServerOptions& options);
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;
    ~Server();

    /// The one that it listens on, also if the system chose it.
    [[nodiscard]] std::uint16_t port() const;

    /// Serves these from now on. A match whose script has changed reloads it. If this throws
    /// `Error`, nothing has changed.
    void reload(const std::vector<Model>& models);

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace takt
