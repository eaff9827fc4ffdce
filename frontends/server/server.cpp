#include <takt/server.hpp>

#include "server/lobby.hpp"
#include "server/network/network.hpp"
#include "server/relay/relay.hpp"
#include "server/routes/stream.hpp"

#include <filesystem>

namespace takt {

struct Server::Parts {
    Parts(const std::vector<Model>& models, const ServerOptions& options)
        : lobby{models, options},
          network{lobby.services(),
                  {[this](frontend::Request request, const frontend::ReplyCallback& answer) {
                       route(lobby, std::move(request), answer);
                   },
                   [this](const frontend::Request& request) { return socket_for(request); }}} {
        options.relays ? relay.listen(network.port()) : void();
    }

    std::unique_ptr<frontend::SocketSession> socket_for(const frontend::Request& request) {
        if (request.target.starts_with(frontend::relay_path)) {
            return relay.socket_for(request.target);
        }
        return std::make_unique<frontend::Stream>(lobby, request);
    }

    frontend::Lobby lobby;
    frontend::Relay relay{lobby.services()};
    frontend::Network network;
    bool is_stuck = false;
};

Server::Server(const std::vector<Model>& models, const ServerOptions& options) {
    if (options.idle <= std::chrono::seconds::zero() || options.rate == 0 ||
        options.create_rate == 0 || options.max_connections == 0 || options.max_match == 0) {
        throw Error{
            "a server's idle time, rates, connections and size of a match must be above zero"};
    }
    for (const Admitted admitted :
         {options.may_create.value_or(Admitted::anyone), options.may_join}) {
        if (admitted == Admitted::signed_in && !options.login) {
            throw Error{
                "only a server that accepts a login's tokens can admit just those who are signed "
                "in"};
        }
        if (admitted == Admitted::admin && options.admin_token.empty()) {
            throw Error{"only a server with an admin token can admit just the admin"};
        }
    }
    if (std::error_code ignored;
        !options.page.empty() && !std::filesystem::exists(options.page + "/index.html", ignored)) {
        throw Error{options.page + ": the page's folder has no index.html"};
    }
    parts_ = std::make_unique<Parts>(models, options);
}

// A rule that is still running uses the parts, so they are left as they are.
Server::~Server() {
    if (!stop()) {
        [[maybe_unused]] const Parts* const left = parts_.release();
    }
}

bool Server::stop() {
    parts_->is_stuck = parts_->is_stuck || !parts_->lobby.stop(std::chrono::seconds{5});
    parts_->relay.stop();
    parts_->network.stop();
    return !parts_->is_stuck;
}

std::uint16_t Server::port() const {
    return parts_->network.port();
}

void Server::reload(const std::vector<Model>& models) {
    parts_->lobby.reload(models);
}

}  // namespace takt
