#pragma once

#include "server/match/action_request.hpp"
#include "server/match/documents.hpp"
#include "server/match/match_log.hpp"
#include "server/services.hpp"

namespace takt::frontend {

/// A match whose rules are loaded: its world, and the end of its replay.
/// Invariant: each change returns a `Commit`. If that commit is not stored, this object must
/// `follow` the log or be discarded. It must be discarded if a change throws anything but
/// `HttpError`.
class HostedMatch {
public:
    /// The outcome of an action. If no tick ran, the commit holds only an entry with the receipt,
    /// and need not be stored unless the action has an id.
    struct Acted {
        Commit commit;
        bool is_accepted = false;
    };

    /// Creates a new match, and writes its first commit to `opening`.
    HostedMatch(Services& services, MatchRecord record, std::shared_ptr<const RulesVersion> version,
                const World& world, Commit& opening);

    /// Loads a match from the world in its log. If its rules have changed, `upgrade` receives the
    /// commit that records the change. Defined in resume.cpp, like `follow`.
    HostedMatch(Services& services, const MatchLog& log, std::optional<Commit>& upgrade);

    HostedMatch(const HostedMatch&) = delete;
    HostedMatch& operator=(const HostedMatch&) = delete;
    ~HostedMatch() { --services_.in_memory; }

    /// Takes on the world that another server has stored, under the script that it was stored with.
    void follow(const MatchLog& log);

    /// Whether the last commit came from another program. The match must then be loaded anew before
    /// it is changed.
    [[nodiscard]] bool is_from_another_program() const {
        return !status_.over && stored_digest(*version_) != status_.rules;
    }

    [[nodiscard]] const MatchRecord& record() const { return *record_; }
    [[nodiscard]] const std::shared_ptr<const RulesVersion>& rules() const { return version_; }

    /// Takes in a revision of the record that was stored without this object.
    void adopt(std::shared_ptr<const MatchRecord> record) { record_ = std::move(record); }

    /// The result is valid until another match is used on this thread.
    [[nodiscard]] Match& match() const;

    // These two are times of the match clock.
    [[nodiscard]] std::optional<std::int64_t> deadline() const { return deadline_; }
    [[nodiscard]] std::optional<std::int64_t> takeover_time(const Match& match) const;

    /// Returns the seats whose turn it is, among those that bots play or those that they do not.
    [[nodiscard]] std::vector<std::size_t> seats_to_act(const Match& match, bool of_bots) const;

    void warn(const std::string& text) const;

    Commit pass_deadline();
    Acted act(std::size_t seat, const ActionRequest& request);
    Acted act(std::size_t seat, const std::string& id, const Value& action);

    /// Changes who has the seats. The match starts once they are all taken.
    Commit reseat(std::vector<Seat> seats);

private:
    [[nodiscard]] Duration time_to_catch_up() const;
    [[nodiscard]] std::optional<std::int64_t> deadline_in(const Match& match) const;
    Journal& journal();
    void revise(MatchRecord record);

    Commit after_tick(const Match& match, const PlayResult& played, Duration elapsed,
                      const std::vector<Journal::Action>& actions);
    Commit commit_state(const Match& match, std::string stored);
    LogEntry next_entry(std::string replay);

    // resume.cpp
    RulesUpgrade load(const MatchLog& log);
    [[nodiscard]] bool replay_still_verifies(const MatchLog& log) const;
    LogEntry close_part(const std::string& world);
    void reload(const RulesUpgrade& change);

    Services& services_;
    std::shared_ptr<const MatchRecord> record_;
    bool is_revised_ = false;  ///< The next commit must store `record_`.
    std::shared_ptr<const RulesVersion> version_;
    World world_;
    std::size_t size_ = 0;  ///< The world's encoded size in bytes.
    MatchStatus status_;
    std::optional<std::int64_t> deadline_;
    std::optional<Journal> journal_;
};

}  // namespace takt::frontend
