#pragma once

#include "server/hosted_match.hpp"
#include "server/listener.hpp"
#include "server/rate_limit.hpp"
#include "server/reply.hpp"
#include "server/services.hpp"
#include "server/text_cache.hpp"

#include <list>

namespace takt::detail {

/// Takes one match's requests in turn, on the workers. Any thread may make them.
/// Invariant: a request starts only once the one before it is on disk, so nobody ever sees a state
/// that could be lost.
/// Invariant: a job that has been queued is ended and answered, even if memory runs out.
class Room : public std::enable_shared_from_this<Room> {
public:
    /// With no `match`, it comes from the store when it is needed.
    Room(Services& services, std::shared_ptr<const MatchRecord> record,
         std::unique_ptr<HostedMatch> match = {});
    Room(const Room&) = delete;
    Room& operator=(const Room&) = delete;
    ~Room() { drop(); }

    /// The seat of a token, or `spectator` for none. Throws `Refusal` if it is no token of this
    /// match.
    [[nodiscard]] std::size_t viewer_for(const std::string& token) const;

    // Each throws `Refusal` at once if the viewer is over a limit.
    void view(std::size_t viewer, Numbers numbers, Answer answer);
    void act(std::size_t viewer, ActionRequest request, Answer answer);
    void replay(std::size_t viewer, std::optional<std::int64_t> part, Answer answer);

    /// Sends the events after a tick, then the view, and from then on each change.
    void subscribe(std::size_t viewer, Numbers numbers, std::int64_t since,
                   const std::shared_ptr<Listener>& listener);

    /// Passes the deadlines that are due, and lets a bot move.
    void advance();

    /// Loads the match again, under the rules that are now served.
    void refresh();

    /// Gives whether nothing has happened since the last call, and then lets the match leave
    /// memory.
    bool rest_if_idle();

private:
    struct Job {
        /// Gives true if it has begun a commit, whose end is the job's.
        std::function<bool()> run;
        Answer answer{};
        std::optional<std::size_t> viewer{};
        bool needs_match = true;
        std::optional<std::int64_t> began{};
    };

    struct Subscriber {
        std::size_t viewer;
        Numbers numbers;
        std::weak_ptr<Listener> listener;
    };

    using News = std::vector<std::pair<std::weak_ptr<Listener>, SharedText>>;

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
    [[nodiscard]] News news_of(const Commit& commit);

    // room_bots.cpp
    void let_bots_think();
    void think(const Match& match, const std::vector<std::pair<std::size_t, Entity>>& seats);
    bool play_for_bot(std::size_t seat, const Value& action, std::uint64_t seen,
                      const std::shared_ptr<const Model>& rules);

    Services& services_;
    const std::shared_ptr<const MatchRecord> record_;

    std::mutex mutex_;
    std::list<Job> jobs_;  ///< The first is the one in progress.
    struct Allowance {
        RateLimit rate;
        std::uint32_t waiting = 0;
    };
    std::map<std::size_t, Allowance> allowances_;
    bool was_used_ = true;
    std::atomic<bool> will_advance_ = false;

    // Only the job in progress touches these.
    Job* job_ = nullptr;
    std::unique_ptr<HostedMatch> match_;
    std::vector<Subscriber> subscribers_;
    TextCache texts_;
    bool thinking_ = false;
};

}  // namespace takt::detail
