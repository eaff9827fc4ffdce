#pragma once

#include "format/journal.hpp"
#include "server/action_request.hpp"
#include "server/documents.hpp"

namespace takt::detail {

std::int64_t wall_clock();

/// A match while it is in memory: a world, and the end of its replay. It borrows a simulation from
/// the thread that it is on, since one takes far more memory than a small world. Invariant: each
/// change gives a `Commit`. If that is not stored, or a change throws anything but a `Refusal`,
/// this must be dropped.
class HostedMatch {
public:
    using Warn = std::function<void(const std::string&)>;

    /// An entry that has events.
    struct Eventful {
        std::int64_t tick;
        std::int64_t entry;
    };

    /// A new one, whose commit is `opening`.
    HostedMatch(std::shared_ptr<const MatchRecord> record, std::shared_ptr<const Edition> edition,
                const World& world, MatchStore& store, Commit& opening);

    /// From its stored world. If its rules have changed, `upgrade` gets the commit that says so.
    /// Defined in resume.cpp.
    HostedMatch(std::shared_ptr<const MatchRecord> record, Editions& editions, MatchStore& store,
                const Warn& warn, std::optional<Commit>& upgrade);

    HostedMatch(const HostedMatch&) = delete;
    HostedMatch& operator=(const HostedMatch&) = delete;
    ~HostedMatch() = default;

    [[nodiscard]] const Standing& standing() const { return standing_; }

    /// Good until another match is used on this thread.
    [[nodiscard]] Match& match() const;

    /// The entry that holds the receipt for an action's id, or 0.
    [[nodiscard]] std::int64_t entry_for(std::size_t seat, const std::string& id) const;

    [[nodiscard]] std::span<const Eventful> eventful_after(std::int64_t tick) const;

    [[nodiscard]] std::optional<std::int64_t> deadline() const { return deadline_; }

    /// From now on, a tick that would take the stored world past this size throws `Refusal`. One
    /// that was stored larger, under another limit, goes on.
    void limit_size(std::size_t most) { max_size_ = most; }

    Commit pass_deadline(const Warn& warn);

    /// The receipt is in the commit's entry, which is all that it has if nothing happened. Then,
    /// with no id, it is not to be stored.
    Commit act(std::size_t seat, const ActionRequest& request, const Warn& warn);
    Commit act(std::size_t seat, const std::string& id, const Value& action, const Warn& warn);

    /// The bots that the match waits for.
    [[nodiscard]] std::vector<std::size_t> bots_to_act(const Match& match) const;

private:
    using IdKey = std::pair<std::uint64_t, std::uint64_t>;

    static IdKey key_of(std::size_t seat, const std::string& id);
    [[nodiscard]] BlockWriter::Sink sink();
    [[nodiscard]] Duration time_to_catch_up() const;
    Journal& journal();
    void take_note(const LogEntry& entry);

    Commit after_tick(const Match& match, const Played& played, Duration elapsed,
                      std::span<const Input> actions, const Warn& warn);
    Commit take_stock(const Match& match, std::string stored);
    LogEntry next_entry();

    // resume.cpp
    [[nodiscard]] bool can_repeat_its_moves() const;
    LogEntry close_part(const std::string& world);
    void reload(const Lineage& lineage, const Warn& warn);

    MatchStore& store_;
    std::shared_ptr<const MatchRecord> record_;
    std::shared_ptr<const Edition> edition_;
    World world_;
    std::size_t size_ = 0;  ///< Of the world, as it is stored.
    std::size_t max_size_ = SIZE_MAX;
    Standing standing_;
    std::optional<std::int64_t> deadline_;
    std::string unstored_;  ///< Of the replay.
    std::optional<Journal> journal_;
    std::int64_t last_entry_ = 0;
    std::vector<Eventful> eventful_;
    boost::unordered_flat_map<IdKey, std::int64_t> ids_;
    std::vector<std::uint32_t> ids_by_seat_;
};

}  // namespace takt::detail
