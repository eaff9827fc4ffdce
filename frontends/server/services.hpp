#pragma once

#include "server/alarms.hpp"
#include "server/login.hpp"
#include "server/match/served_models.hpp"
#include "server/network/site.hpp"
#include "server/worker_pool.hpp"

#include <takt/server.hpp>

#include <set>

namespace takt::frontend {

/// The delay before a match is retried after a store failure or a lack of memory.
inline constexpr std::int64_t milliseconds_to_retry = 5000;

/// The store, worker pools, alarms and counters that all matches share. Thread-safe.
class Services final : public Site {
public:
    Services(ServerOptions settings, const std::vector<Model>& models,
             std::function<void(const std::string&)> on_alarm);

    [[nodiscard]] std::shared_ptr<ServedModels> served() const;
    void replace_served(std::shared_ptr<ServedModels> served);

    /// Returns who sends `token`. Throws `HttpError` if it is a login's token that is not good.
    [[nodiscard]] Caller identify(std::string token) const;

    /// Also yields status 503 for a failure of the database.
    [[nodiscard]] Reply reply_to_failure(std::string_view place,
                                         const HttpError& otherwise) const override;

    /// Logs a failed commit, and returns the reply for it.
    [[nodiscard]] Reply reply_to_failed_commit(const std::exception_ptr& failure,
                                               std::string_view place) const;

    /// Sets an alarm to retry a match that could not be read, stored or held in memory, so that it
    /// misses no deadline.
    void try_later(const std::string& match);

    /// Sets a match's alarm to a time of the match clock.
    void wake_at(const std::string& match, std::int64_t due);

    /// Records that a match cannot be resumed, and logs the reason the first time. Returns the
    /// error for the client.
    [[nodiscard]] HttpError set_aside(const std::string& match, const std::string& reason);
    [[nodiscard]] std::string metrics() const;

    /// These count the work that must finish before the server stops. `begin_work` returns false
    /// once `drain` has been called.
    bool begin_work();
    void end_work();

    /// Finishes that work, and stops the threads. Returns false if a job has outlasted `deadline`.
    bool drain(WorkerPool::Clock::time_point deadline);

    std::atomic<std::uint64_t> created = 0;
    std::atomic<std::uint64_t> accepted = 0;
    std::atomic<std::uint64_t> rejected = 0;
    std::atomic<std::uint64_t> repeated = 0;
    std::atomic<std::uint64_t> in_memory = 0;

private:
    const std::optional<Login> login_{options.login};
    const std::string admin_hash_;

    mutable std::mutex mutex_;
    mutable std::chrono::steady_clock::time_point may_warn_of_absence_at_;
    std::shared_ptr<ServedModels> served_;
    std::set<std::string> aside_;
    std::size_t working_ = 0;
    bool draining_ = false;
    std::condition_variable drained_;

public:
    MatchStore store;
    WorkerPool workers{64};
    WorkerPool bots{std::max(8U, std::thread::hardware_concurrency())};
    Alarms alarms;
};

}  // namespace takt::frontend
