#pragma once

#include "server/action_request.hpp"
#include "server/documents.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

namespace takt::frontend {

std::int64_t wall_clock();

/// A match that is loaded in memory: its world and the end of its replay. It borrows a simulation
/// from the current thread, because a simulation takes far more memory than a small world.
/// Invariant: each change returns a `Commit`. If that commit is not stored, or a change throws
/// anything but `HttpError`, this object must be discarded.
class HostedMatch {
public:
    using Warn = std::function<void(const std::string&)>;

    /// The tick and number of a log entry that has events.
    struct EventEntry {
        std::int64_t tick;
        std::int64_t entry;
    };

    /// Creates a new match, and writes its first commit to `opening`.
    HostedMatch(std::shared_ptr<const MatchRecord> record,
                std::shared_ptr<const RulesVersion> version, const World& world, MatchStore& store,
                Commit& opening);

    /// Loads a match from its stored world. If its rules have changed, `upgrade` receives the
    /// commit that records the change. Defined in resume.cpp.
    HostedMatch(std::shared_ptr<const MatchRecord> record, ServedModels& served, MatchStore& store,
                const Warn& warn, std::optional<Commit>& upgrade);

    HostedMatch(const HostedMatch&) = delete;
    HostedMatch& operator=(const HostedMatch&) = delete;
    ~HostedMatch() = default;

    [[nodiscard]] const MatchStatus& status() const { return status_; }

    /// The result is valid until another match is used on this thread.
    [[nodiscard]] Match& match() const;

    /// Returns the number of the log entry with the receipt for this action id, or 0.
    [[nodiscard]] std::int64_t entry_for(std::size_t seat, const std::string& id) const;

    [[nodiscard]] std::span<const EventEntry> event_entries_after(std::int64_t tick) const;

    [[nodiscard]] std::optional<std::int64_t> deadline() const { return deadline_; }

    /// From now on, a tick that would grow the stored world past `most` bytes throws `HttpError`. A
    /// match that is already larger, having been stored under another limit, continues.
    void limit_size(std::size_t most) { max_size_ = most; }

    Commit pass_deadline(const Warn& warn);

    /// Plays an action. The receipt is in the commit's log entry. If no tick ran, the commit holds
    /// only that entry, and must not be stored unless the action has an id.
    Commit act(std::size_t seat, const ActionRequest& request, const Warn& warn);
    Commit act(std::size_t seat, const std::string& id, const Value& action, const Warn& warn);

    /// Returns the seats of the bots whose turn it is.
    [[nodiscard]] std::vector<std::size_t> bots_to_act(const Match& match) const;

private:
    using IdKey = std::pair<std::uint64_t, std::uint64_t>;

    static IdKey key_of(std::size_t seat, const std::string& id);

    [[nodiscard]] Duration time_to_catch_up() const;
    Journal& journal();
    void index_entry(const LogEntry& entry);

    Commit after_tick(const Match& match, const PlayResult& played, Duration elapsed,
                      const std::vector<Journal::Action>& actions, const Warn& warn);
    Commit commit_state(const Match& match, std::string stored);
    LogEntry next_entry(std::string replay);

    // resume.cpp
    [[nodiscard]] bool replay_still_verifies() const;
    LogEntry close_part(const std::string& world);
    void reload(const RulesUpgrade& change, const Warn& warn);

    MatchStore& store_;
    std::shared_ptr<const MatchRecord> record_;
    std::shared_ptr<const RulesVersion> version_;
    World world_;
    std::size_t size_ = 0;  ///< The world's encoded size in bytes.
    std::size_t max_size_ = SIZE_MAX;
    MatchStatus status_;
    std::optional<std::int64_t> deadline_;

    std::optional<Journal> journal_;
    std::int64_t last_entry_ = 0;
    std::vector<EventEntry> event_entries_;
    boost::unordered_flat_map<IdKey, std::int64_t> ids_;
    std::vector<std::uint32_t> ids_by_seat_;
};

}  // namespace takt::frontend
