// The only unit that sees Beast. It takes long to compile, so the entrance and the two kinds of
// connection are in headers of this file's own.

#include "server/entrance.hpp"

#include <boost/asio/executor_work_guard.hpp>

namespace takt::detail {

Network::Network(Lobby& lobby, Services& services)
    : hub_{new Hub{lobby, services}}, entrance_{std::make_unique<Entrance>(*hub_)} {
    hub_->thread = std::thread{[this] {
        // A handler that runs out of memory loses only its own connection. If it was the only one
        // pending, the context would stop for lack of work.
        const auto keep_running = asio::make_work_guard(hub_->context);
        while (!hub_->context.stopped()) {
            try {
                entrance_->start();
                hub_->context.run();
            } catch (const std::exception&) {
                ++hub_->services.refused;
            }
        }
    }};
}

Network::~Network() {
    retry_until_allocated([&] {
        asio::post(hub_->context, [this] {
            entrance_->close();
            for (const std::shared_ptr<Connection>& connection : hub_->open_connections()) {
                connection->hang_up();
            }
        });
    });
    std::unique_lock lock{hub_->mutex};
    hub_->emptied.wait_for(lock, std::chrono::seconds{2},
                           [&] { return hub_->connections.empty(); });
    lock.unlock();
    hub_->context.stop();
    hub_->thread.join();
}

std::uint16_t Network::port() const {
    return entrance_->port();
}

}  // namespace takt::detail
