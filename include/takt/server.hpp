// A server for matches, over HTTP and WebSocket. Link `takt::server`.

#pragma once

#include <takt/model.hpp>

namespace takt {

/// Who may use a route of a `Server`. The admin may use them all.
enum class Admitted : std::uint8_t { anyone, signed_in, admin };

/// What a JSON Web Token from the game's own login must match.
struct LoginOptions {
    /// A public key or certificate in PEM, a JWK, a JWK set, or a secret of at least 32 bytes.
    std::string key;
    std::string issuer;
    std::string audience;
};

/// A `Server`'s address, storage and limits.
struct ServerOptions {
    std::string host = "127.0.0.1";
    std::uint16_t port = 8080;       ///< 0 picks any free port.
    std::string data = "takt-data";  ///< The folder for the server's database.
    std::string admin_token{};       ///< If empty, nobody is the admin.

    std::size_t max_connections = 10'000;  ///< Further connections get status 503.

    /// Requests per second for each seat, and for all of a match's spectators together.
    std::uint32_t rate = 500;

    /// New matches per second. Both rates allow a burst of ten seconds' worth.
    std::uint32_t create_rate = 1000;

    /// The most bytes that may wait to be sent on one stream.
    std::size_t send_queue = std::size_t{1} << 20U;

    /// The idle time after which a connection is closed, or a match is unloaded from memory.
    std::chrono::seconds idle{60};

    std::shared_ptr<spdlog::logger> logger{};  ///< By default, standard error.

    /// The maximum stored size of a match's world, in bytes. A larger match is not created, and a
    /// move that would exceed the limit is refused.
    std::size_t max_match = std::size_t{8} << 20U;

    /// A `postgresql://` URL. If set, the matches are kept there instead of in `data`, and any
    /// number of servers can share them.
    std::string database{};

    /// The origins whose pages may use the server, such as "https://games.example.org", or "*".
    std::vector<std::string> allowed_origins{};

    std::optional<LoginOptions> login{};

    /// By default, the admin if there is an `admin_token`, and otherwise anyone.
    std::optional<Admitted> may_create{};
    Admitted may_join = Admitted::anyone;

    /// How long a finished match is kept. By default, for ever.
    std::optional<std::chrono::seconds> keep{};

    /// Whether the clocks of all matches stand still while no server is up.
    bool pause_clocks = false;

    /// A folder with an `index.html`, to serve in place of the built-in page.
    std::string page{};

    /// Whether to pass on the messages of lockstep peers, over WebSocket and on the same port of
    /// UDP.
    bool relays = false;
};

/// Serves matches on its own threads, from construction until destruction. docs/server.md
/// lists the routes.
///
///     takt::Server server{{my_game()}, {.port = 9000, .data = "matches"}};
///     wait_for_a_signal();
class Server {
public:
    /// Throws `Error` if the server cannot listen, or its database is in use or cannot be opened.
    Server(const std::vector<Model>& models, const ServerOptions& options);
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;
    ~Server();

    /// Returns the port that the server listens on, even if the operating system chose it.
    [[nodiscard]] std::uint16_t port() const;

    /// Serves `models` from now on. A match whose script has changed reloads the script. If this
    /// throws `Error`, nothing has changed.
    void reload(const std::vector<Model>& models);

    /// Answers the requests in progress, and then closes, as the destructor does. Returns false if
    /// a rule is still running after five seconds. Nothing can stop that rule's thread, so the
    /// program should then end with `std::_Exit`. Every answered action is safe either way.
    bool stop();

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

/// Writes a consistent backup of the matches in a server's folder to one file, and returns how many
/// there are. The server may be running. If this throws `Error`, nothing has changed.
std::int64_t back_up_matches(const std::string& folder, const std::string& file);

struct RestoredMatches {
    std::int64_t matches = 0;
    std::string earlier;  ///< Where the folder's earlier database is kept, if it had one.
};

/// Installs a backup as the database of a folder that no server is using. If this throws `Error`,
/// nothing has changed.
RestoredMatches restore_matches(const std::string& file, const std::string& folder);

/// Copies all that is in a folder that no server is using to the PostgreSQL database at `url`,
/// which must have no matches yet. Returns the number of matches. If this throws `Error`, nothing
/// has been copied.
std::int64_t migrate_matches(const std::string& folder, const std::string& url);

}  // namespace takt
