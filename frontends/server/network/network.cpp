// The only translation unit that includes Beast, which is slow to compile. The listening socket and
// the two kinds of connection are therefore in headers that only this file includes.

#include "server/network/listening_socket.hpp"

#include <boost/asio/executor_work_guard.hpp>

namespace takt::frontend {

Network::Network(Site& site, RequestHandlers handlers)
    : shared_state_{new SharedState{site, std::move(handlers)}},
      listening_socket_{std::make_unique<ListeningSocket>(*shared_state_)} {
    shared_state_->thread = std::thread{[this] {
        // A handler that runs out of memory loses only its own connection. If it was the only
        // pending handler, the context would stop for lack of work without this guard.
        const auto keep_running = asio::make_work_guard(shared_state_->context);
        while (!shared_state_->context.stopped()) {
            try {
                listening_socket_->start();
                shared_state_->context.run();
            } catch (const std::exception&) {
                ++shared_state_->site.refused;
            }
        }
    }};
}

Network::~Network() {
    stop();
}

void Network::stop() {
    if (!shared_state_->thread.joinable()) {
        return;
    }
    retry_until_allocated([&] {
        asio::post(shared_state_->context, [this] {
            listening_socket_->close();
            for (const std::shared_ptr<Connection>& connection :
                 shared_state_->open_connections()) {
                connection->hang_up();
            }
        });
    });
    std::unique_lock lock{shared_state_->mutex};
    shared_state_->emptied.wait_for(lock, std::chrono::seconds{2},
                                    [&] { return shared_state_->connections.empty(); });
    lock.unlock();
    shared_state_->context.stop();
    shared_state_->thread.join();
}

std::uint16_t Network::port() const {
    return listening_socket_->port();
}

}  // namespace takt::frontend
