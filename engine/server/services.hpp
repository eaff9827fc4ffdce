#pragma once

#include "server/alarms.hpp"
#include "server/editions.hpp"
#include "server/reply.hpp"
#include "server/workers.hpp"

#include <takt/server.hpp>

namespace takt::detail {

/// After the store, or a lack of memory, has failed a match.
inline constexpr std::int64_t milliseconds_to_retry = 5000;

/// What all matches share. Any thread may use it.
class Services {
public:
    Services(ServerOptions settings, const std::vector<Model>& models,
             std::function<void(const std::string&)> ring);
    Services(const Services&) = delete;
    Services& operator=(const Services&) = delete;
    ~Services() = default;

    [[nodiscard]] std::shared_ptr<Editions> editions() const;
    void replace_editions(std::shared_ptr<Editions> editions);

    void warn(const std::string& text) const;

    /// Logs it, and gives what a client is told.
    [[nodiscard]] Refusal cannot_read(const std::string& match, const StoreFailure& failure) const;

    /// What a client is told of the exception being handled. Unless that is a `Refusal`, it is
    /// logged after `place`. `otherwise` is for any but a lack of memory.
    [[nodiscard]] Reply reply_to_failure(std::string_view place, const Refusal& otherwise) const;

    /// The same for a commit that has failed.
    [[nodiscard]] Reply reply_to_failed_commit(const std::exception_ptr& failure,
                                               std::string_view place) const;

    /// Sets an alarm, so that a match that could not be read, stored or held in memory misses no
    /// deadline.
    void try_later(const std::string& match);

    /// Logs it the first time.
    void set_aside(const std::string& match, const std::string& reason);
    [[nodiscard]] std::string metrics() const;

    /// Counts work that must be finished before stopping. `begin_work` gives false once it is too
    /// late.
    bool begin_work();
    void end_work();
    void drain();

    const ServerOptions options;

    std::atomic<std::uint64_t> created = 0;
    std::atomic<std::uint64_t> accepted = 0;
    std::atomic<std::uint64_t> rejected = 0;
    std::atomic<std::uint64_t> repeated = 0;
    std::atomic<std::uint64_t> refused = 0;
    std::atomic<std::uint64_t> in_memory = 0;
    std::atomic<std::uint64_t> connections = 0;

private:
    mutable std::mutex mutex_;
    std::shared_ptr<Editions> editions_;
    std::set<std::string> aside_;
    std::size_t working_ = 0;
    bool draining_ = false;
    std::condition_variable drained_;

public:
    MatchStore store;
    Workers workers{64};
    Workers bots{std::max(8U, std::thread::hardware_concurrency())};
    Alarms alarms;
};

}  // namespace takt::detail
