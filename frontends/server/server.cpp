#include <takt/server.hpp>

#include "server/lobby.hpp"
#include "server/network.hpp"

namespace takt {

struct Server::Parts {
    Parts(const std::vector<Model>& models, const ServerOptions& options)
        : lobby{models, options}, network{lobby, lobby.services()} {}

    frontend::Lobby lobby;
    frontend::Network network;
};

Server::Server(const std::vector<Model>& models, const ServerOptions& options) {
    if (options.idle <= std::chrono::seconds::zero() || options.rate == 0 ||
        options.create_rate == 0 || options.max_connections == 0 || options.max_match == 0) {
        throw Error{
            "a server's idle time, rates, connections and size of a match must be above zero"};
    }
    parts_ = std::make_unique<Parts>(models, options);
}

Server::~Server() {
    parts_->lobby.services().drain();
}

std::uint16_t Server::port() const {
    return parts_->network.port();
}

void Server::reload(const std::vector<Model>& models) {
    parts_->lobby.reload(models);
}

}  // namespace takt
