#pragma once

#include "server/hosted_match.hpp"
#include "server/listener.hpp"
#include "server/rate_limit.hpp"
#include "server/reply.hpp"
#include "server/services.hpp"
#include "server/text_cache.hpp"

#include <list>

namespace takt::frontend {

/// Runs one match's requests one at a time, as jobs on the worker pool. Thread-safe.
/// Invariant: a job starts only once the previous job's commit is on disk, so no client ever sees a
/// state that could be lost.
/// Invariant: every queued job is finished and answered, even if memory runs out.
class Room : public std::enable_shared_from_this<Room> {
public:
    /// If `match` is null, the match is loaded from the store when it is first needed.
    Room(Services& services, std::shared_ptr<const MatchRecord> record,
         std::unique_ptr<HostedMatch> match = {});
    Room(const Room&) = delete;
    Room& operator=(const Room&) = delete;
    ~Room() { drop(); }

    /// Returns the seat that `token` belongs to, or `spectator` for an empty token. Throws
    /// `HttpError` if the token is not one of this match's.
    [[nodiscard]] std::size_t viewer_for(const std::string& token) const;

    // These requests throw `HttpError` at once if the viewer is over a rate or queue limit.
    void view(std::size_t viewer, NumberFormat numbers, ReplyCallback answer);
    void act(std::size_t viewer, ActionRequest request, ReplyCallback answer);
    void replay(std::size_t viewer, std::optional<std::int64_t> part, ReplyCallback answer);

    /// Sends the events after tick `since`, then the current view, and then every later change.
    void subscribe(std::size_t viewer, NumberFormat numbers, std::int64_t since,
                   const std::shared_ptr<Listener>& listener);

    /// Runs the ticks for any deadlines that are due, and lets a bot move.
    void advance();

    /// Reloads the match under the rules that are now served.
    void refresh();

    /// If the room has been unused since the last call, unloads the match from memory and returns
    /// true.
    bool evict_if_idle();

private:
    struct Job {
        /// Returns true if it has started a commit, in which case the job ends with that commit.
        std::function<bool()> run;
        ReplyCallback answer{};
        std::optional<std::size_t> viewer{};
        bool needs_match = true;
        std::optional<std::int64_t> began{};
    };

    struct Subscriber {
        std::size_t viewer;
        NumberFormat numbers;
        std::weak_ptr<Listener> listener;
    };

    using Notifications = std::vector<std::pair<std::weak_ptr<Listener>, SharedText>>;

    // room.cpp
    void post(Job job);
    void run_soon();
    void run_next();
    [[nodiscard]] bool prepare();
    void end_job();
    [[nodiscard]] Reply recover();
    void fail_job(const Reply& reply);
    void store(Commit commit, std::function<void()> then);
    void drop();
    [[nodiscard]] HostedMatch::Warn warner() const;

    // room_requests.cpp
    void catch_up(const Subscriber& subscriber, std::int64_t since, bool is_first);
    [[nodiscard]] SharedText view_message(const Subscriber& subscriber);
    [[nodiscard]] Notifications notifications_for(const Commit& commit);

    // room_bots.cpp
    void let_bots_think();
    void think(const Match& match, const std::vector<std::pair<std::size_t, Entity>>& seats);
    bool play_for_bot(std::size_t seat, const Value& action, std::uint64_t seen,
                      const std::shared_ptr<const Model>& rules);

    Services& services_;
    const std::shared_ptr<const MatchRecord> record_;

    std::mutex mutex_;
    std::list<Job> jobs_;  ///< The first job is the one in progress.
    struct ViewerQuota {
        RateLimit rate;
        std::uint32_t waiting = 0;
    };
    std::map<std::size_t, ViewerQuota> quotas_;
    bool was_used_ = true;
    std::atomic<bool> will_advance_ = false;

    // Only the job in progress accesses these members, so they need no lock.
    Job* job_ = nullptr;
    std::unique_ptr<HostedMatch> match_;
    std::vector<Subscriber> subscribers_;
    TextCache texts_;
    bool thinking_ = false;
};

}  // namespace takt::frontend
