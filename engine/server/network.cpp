// The only unit that sees Beast. It takes long to compile, so the two kinds of connection are in
// headers of this file's own.

#include "server/http_connection.hpp"

namespace takt::detail {
namespace {

void accept_next(Network::Hub& hub) {
    hub.acceptor.async_accept([&hub](beast::error_code failed, TcpSocket socket) {
        if (!hub.acceptor.is_open()) {
            return;
        }
        if (failed) {  // Most likely, the process has no more descriptors for now.
            hub.pause.expires_after(std::chrono::milliseconds{100});
            return hub.pause.async_wait([&hub](beast::error_code) { accept_next(hub); });
        }
        accept_next(hub);  // First, so that a connection which fails to start is not the last.
        socket.set_option(asio::ip::tcp::no_delay{true}, failed);
        std::make_shared<HttpConnection>(hub, std::move(socket))->start();
    });
}

void listen_on(Network::Hub& hub) {
    const ServerOptions& options = hub.options;
    try {
        const asio::ip::tcp::endpoint place =
            *asio::ip::tcp::resolver{hub.context}
                 .resolve(options.host, std::to_string(options.port))
                 .begin();
        hub.acceptor.open(place.protocol());
        hub.acceptor.set_option(asio::socket_base::reuse_address{true});
        hub.acceptor.bind(place);
        hub.acceptor.listen();
        hub.port = hub.acceptor.local_endpoint().port();
    } catch (const boost::system::system_error& error) {
        throw Error{"cannot listen on " + options.host + ", port " + std::to_string(options.port) +
                    ": " + error.code().message()};
    }
}

}  // namespace

Network::Network(Lobby& lobby, const ServerOptions& options, Counts counts)
    : hub_{new Hub{lobby, options, counts}} {
    listen_on(*hub_);
    accept_next(*hub_);
    hub_->thread = std::thread{[&hub = *hub_] {
        // A handler that runs out of memory loses only its own connection.
        while (!hub.context.stopped()) {
            try {
                hub.context.run();
            } catch (const std::exception&) {
                ++hub.counts.refused;
            }
        }
    }};
}

Network::~Network() {
    asio::post(hub_->context, [&hub = *hub_] {
        hub.acceptor.close();
        for (const std::shared_ptr<Connection>& connection : hub.open_connections()) {
            connection->hang_up();
        }
    });
    std::unique_lock lock{hub_->mutex};
    hub_->emptied.wait_for(lock, std::chrono::seconds{2},
                           [&] { return hub_->connections.empty(); });
    lock.unlock();
    hub_->context.stop();
    hub_->thread.join();
}

std::uint16_t Network::port() const {
    return hub_->port;
}

}  // namespace takt::detail
