#pragma once

#include "server/room.hpp"

namespace takt::frontend {

/// Creates and finds rooms, and evicts idle ones. Thread-safe.
/// Invariant: a match has at most one room, because a room is evicted only when nobody holds it.
class Lobby {
public:
    Lobby(const std::vector<Model>& models, const ServerOptions& options);
    Lobby(const Lobby&) = delete;
    Lobby& operator=(const Lobby&) = delete;
    ~Lobby() { services_.drain(); }

    [[nodiscard]] Services& services() { return services_; }

    // Both functions throw `HttpError`.
    void create(const std::string& token, std::string body, ReplyCallback answer);
    std::shared_ptr<Room> room(const std::string& id);

    void reload(const std::vector<Model>& models);

private:
    void set_up(const std::string& body, const ReplyCallback& answer);
    std::shared_ptr<Room> admit(const std::string& id, std::shared_ptr<Room> room);
    void wake_unfinished();
    void on_alarm(const std::string& name);
    void sweep();

    Services services_;
    std::mutex mutex_;
    RateLimit creations_;
    boost::unordered_flat_map<std::string, std::shared_ptr<Room>> rooms_;
};

}  // namespace takt::frontend
