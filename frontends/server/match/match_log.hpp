#pragma once

#include "server/caller.hpp"
#include "server/store/store.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

namespace takt::frontend {

/// What the store holds of one match, with an index of its entries. It needs no rules.
/// Invariant: it shows only what is durable. If a change to it throws, it must be discarded.
class MatchLog {
public:
    /// The tick and number of an entry that has events.
    struct EventEntry {
        std::int64_t tick;
        std::int64_t entry;
    };

    /// What one seat has added to the log.
    struct SeatCounts {
        std::uint32_t action_ids = 0;
        std::uint32_t receipts = 0;
        std::uint32_t chats = 0;
    };

    /// Reads the entries that were added up to `stored`, which may be from another server.
    void catch_up(StoredMatch stored, MatchStore& store);

    /// Takes in a commit of this server's, once it is durable.
    void apply(const Commit& commit);

    [[nodiscard]] const std::shared_ptr<const MatchRecord>& record() const {
        return stored_.record;
    }
    [[nodiscard]] const MatchStatus& status() const { return stored_.status; }
    [[nodiscard]] std::int64_t version() const { return stored_.version; }
    [[nodiscard]] std::int64_t last() const { return stored_.last; }
    [[nodiscard]] std::int64_t tick() const { return tick_; }

    /// The encoded world that `catch_up` was given, until it is released. Otherwise empty.
    [[nodiscard]] const std::string& world() const { return stored_.world; }
    void release_world() { std::string{}.swap(stored_.world); }

    // These return the number of the entry that a seat added under this id, or 0.
    [[nodiscard]] std::int64_t action_entry(std::size_t seat, const std::string& id) const;
    [[nodiscard]] std::int64_t chat_entry(std::size_t seat, const std::string& id) const;

    [[nodiscard]] std::span<const EventEntry> event_entries_after(std::int64_t tick) const;

    /// Returns the entries of the chat messages after the first `count`.
    [[nodiscard]] std::span<const std::int64_t> chat_entries_after(std::int64_t count) const;
    [[nodiscard]] std::int64_t chat_count() const { return std::ssize(chat_entries_); }

    [[nodiscard]] const SeatCounts& counts_of(std::size_t seat) const { return counts_.at(seat); }

private:
    using IdKey = std::pair<std::uint64_t, std::uint64_t>;

    static IdKey key_of(std::size_t seat, const std::string& id, bool is_chat);

    void index(const EntryOutline& entry);

    StoredMatch stored_;
    std::int64_t tick_ = 0;
    std::vector<EventEntry> event_entries_;
    std::vector<std::int64_t> chat_entries_;
    boost::unordered_flat_map<IdKey, std::int64_t> ids_;
    std::vector<SeatCounts> counts_;
};

}  // namespace takt::frontend
