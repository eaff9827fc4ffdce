#pragma once

#include "server/room.hpp"

namespace takt::detail {

/// Creates and finds rooms, and lets idle ones go. Any thread may use it.
/// Invariant: a match has at most one room, as one is let go only when nobody else holds it.
class Lobby {
public:
    Lobby(const std::vector<Model>& models, const ServerOptions& options);
    Lobby(const Lobby&) = delete;
    Lobby& operator=(const Lobby&) = delete;
    ~Lobby() { services_.drain(); }

    [[nodiscard]] Services& services() { return services_; }

    // Both throw `Refusal`.
    void create(const std::string& token, std::string body, Answer answer);
    std::shared_ptr<Room> room(const std::string& id);

    void reload(const std::vector<Model>& models);

private:
    void set_up(const std::string& body, const Answer& answer);
    std::shared_ptr<Room> admit(const std::string& id, std::shared_ptr<Room> room);
    void wake_unfinished();
    void ring(const std::string& name);
    void sweep();

    Services services_;
    std::mutex mutex_;
    RateLimit creations_;
    boost::unordered_flat_map<std::string, std::shared_ptr<Room>> rooms_;
};

}  // namespace takt::detail
