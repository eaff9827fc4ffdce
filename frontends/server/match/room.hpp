#pragma once

#include "server/match/subscribers.hpp"
#include "server/rate_limit.hpp"

#include <list>

namespace takt::frontend {

/// Runs one match's requests one at a time, as jobs on the worker pool. Thread-safe.
/// Invariant: a job starts only once the previous job's commit is on disk, so no client ever sees a
/// state that could be lost.
/// Invariant: no job is answered from a state that another server had replaced before the job came.
/// Invariant: every queued job is finished and answered, even if memory runs out.
class Room : public std::enable_shared_from_this<Room> {
public:
    /// What the job in progress may use. Only it does, so nothing here needs a lock.
    struct Contents {
        std::optional<MatchLog> log;
        std::unique_ptr<HostedMatch> match;
        Subscribers subscribers;
        TextCache texts;
        std::map<std::size_t, RateLimit> chat_rates;

        [[nodiscard]] const MatchLog& stored() const { return log.value(); }
        [[nodiscard]] const MatchRecord& record() const { return *stored().record(); }
    };

    /// What a job has decided.
    struct Step {
        std::optional<Reply> reply{};  ///< Sent once the commit, if there is one, is durable.
        std::optional<Commit> commit{};
        bool repeats = false;                           ///< The job runs again after the commit.
        std::atomic<std::uint64_t>* counter = nullptr;  ///< A metric that counts this step.
    };

    struct Job {
        enum class Needs : std::uint8_t { nothing, log, match };

        /// It runs again if another server's commit comes before its own.
        std::function<Step(Contents&)> run;
        Needs needs = Needs::match;
        ReplyCallback answer{};
        std::shared_ptr<const Caller> caller{};  ///< Whose limits the job counts against.

        /// The job nearly always commits, which shows whether the match had changed elsewhere. So
        /// the database is not asked that first.
        bool is_optimistic = false;
    };

    /// The match is loaded when it is first needed. `on_absent` is called if there is no such
    /// match.
    Room(Services& services, std::string id, std::function<void(const std::string& id)> on_absent);
    Room(const Room&) = delete;
    Room& operator=(const Room&) = delete;
    ~Room() = default;

    /// Gives a room that nobody else holds yet a match that has just been stored.
    void open_with(std::unique_ptr<HostedMatch> match, const Commit& opening);

    /// Queues a job. Throws `HttpError` instead if its caller is over a rate or queue limit, or if
    /// it has an `answer` and the server is stopping.
    void post(Job job);

    /// Runs the ticks for any deadlines that are due, and lets a bot take over or move.
    void advance();

    /// Reloads the match under the rules that are now served.
    void refresh();

    /// Notes that another server may have changed the match, and passes any change on to the
    /// streams.
    void note_change();

    /// If the room has been unused since the last call, unloads the match and returns true.
    bool evict_if_idle();

    [[nodiscard]] bool is_busy();

private:
    struct Queued {
        Job job;
        std::optional<std::size_t> quota{};
        std::optional<std::int64_t> began{};        ///< By the match clock.
        std::optional<std::int64_t> first_clash{};  ///< With another server, by the wall clock.
        bool is_current = false;    ///< The log has been compared with the database since it came.
        bool is_upgrading = false;  ///< Its commit records a change of rules.
    };

    // room.cpp
    [[nodiscard]] std::size_t quota_of(const Caller& caller) const;
    void run_soon(void (Room::*work)());
    void run_job();
    void conclude(Step step, std::span<const LogEntry> at_hand);
    [[nodiscard]] Reply recover();
    void fail_job(const Reply& reply);
    void end_job();

    // room_storage.cpp
    [[nodiscard]] Step decide();
    bool catch_up(bool has_changed);
    [[nodiscard]] std::optional<Commit> prepare_match();
    void store(Step step);
    void after_commit();
    void after_conflict();
    void close_for_good();
    void note_record();
    void drop();

    // room_bots.cpp
    struct BotMove;
    [[nodiscard]] Step wake_bots();
    void think(const Match& match, const std::vector<BotMove>& seats);
    [[nodiscard]] Step play_for_bot(const BotMove& move);

    Services& services_;
    const std::string id_;
    const std::function<void(const std::string&)> on_absent_;

    std::mutex mutex_;
    std::list<Queued> jobs_;  ///< The first job is the one in progress.
    struct Quota {
        RateLimit rate;
        std::uint32_t waiting = 0;
    };
    std::map<std::size_t, Quota> quotas_;
    std::shared_ptr<const MatchRecord> known_record_;  ///< Decides the quotas, and may be stale.
    bool was_used_ = true;

    std::atomic<bool> will_advance_ = false;
    std::atomic<bool> has_changed_elsewhere_ = false;

    // Only the job in progress accesses these members, so they need no lock.
    Queued* current_ = nullptr;
    Contents contents_;
    std::unique_ptr<Step> storing_;
    bool thinking_ = false;
};

}  // namespace takt::frontend
