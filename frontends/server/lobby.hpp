#pragma once

#include "server/match/room.hpp"

namespace takt::frontend {

/// Creates and finds rooms, evicts idle ones, and wakes those that are due. Thread-safe.
/// Invariant: a match has at most one room, because its room is evicted only when nobody holds it.
class Lobby {
public:
    Lobby(const std::vector<Model>& models, const ServerOptions& options);
    Lobby(const Lobby&) = delete;
    Lobby& operator=(const Lobby&) = delete;
    ~Lobby() { services_.drain(WorkerPool::Clock::time_point::max()); }

    [[nodiscard]] Services& services() { return services_; }

    // These four throw `HttpError`.
    void create(const Caller& caller, std::string body, const ReplyCallback& answer);
    void answer_on_worker(const std::function<Reply()>& read, const ReplyCallback& answer);
    void count_creation();
    void count_list(const Caller& caller);

    /// Returns a room even if there is no such match. Its jobs then get status 404.
    std::shared_ptr<Room> room(const std::string& id);

    void reload(const std::vector<Model>& models);

    /// Finishes the work in progress. Returns false if some of it takes longer than `patience`.
    bool stop(std::chrono::seconds patience);

private:
    // lobby.cpp
    void run_on_worker(const std::function<void(const ReplyCallback&)>& work, const char* failure,
                       const ReplyCallback& answer);
    void set_up(const Caller& caller, const std::string& body, const ReplyCallback& answer);
    std::shared_ptr<Room> new_room(const std::string& id);
    std::shared_ptr<Room> admit(const std::string& id, std::shared_ptr<Room> room);

    // lobby_chores.cpp
    void start_chores();
    void note_changes_everywhere();
    void wake_unfinished();
    void on_alarm(const std::string& name);
    void plan_sweep();
    void sweep();
    void repeat_chore(const std::string& name, std::int64_t (Lobby::*chore)());
    std::int64_t wake_overdue();
    std::int64_t remove_expired();

    std::mutex mutex_;
    RateLimit creations_;
    std::array<RateLimit, 3> lists_;  ///< For the public, those signed in and the admin.
    std::map<std::string, std::int64_t> woken_overdue_;  ///< When each was last woken.
    std::int64_t known_pauses_ = 0;
    Services services_;
    boost::unordered_flat_map<std::string, std::shared_ptr<Room>> rooms_;
};

}  // namespace takt::frontend
