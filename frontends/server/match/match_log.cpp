#include "server/match/match_log.hpp"

#include "server/tokens.hpp"

#include <takt/text.hpp>

namespace takt::frontend {

void MatchLog::catch_up(StoredMatch stored, MatchStore& store) {
    if (stored.version < stored_.version) {
        *this = {};  // The database has been restored to an earlier time.
    }
    counts_.resize(stored.record->seats.size());
    for (const EntryOutline& entry :
         store.outline(stored.record->number, stored_.last, stored.last)) {
        index(entry);
    }
    stored_ = std::move(stored);
}

void MatchLog::apply(const Commit& commit) {
    counts_.resize(commit.match->seats.size());
    for (const LogEntry& entry : commit.entries) {
        index({entry.number, entry.tick, entry.seat, entry.action_id,
               !entry.events.empty() || !entry.story.empty(), !entry.receipt.empty(),
               !entry.chat.empty()});
    }
    stored_.record = commit.match;
    stored_.status = commit.status.value_or(stored_.status);
    stored_.version = commit.follows + 1;
    stored_.last = commit.last;
}

void MatchLog::index(const EntryOutline& entry) {
    const auto seat = static_cast<std::size_t>(entry.seat);
    SeatCounts& counts = counts_.at(seat);
    tick_ = entry.tick;
    counts.receipts += entry.has_receipt ? 1 : 0;
    if (entry.has_events) {
        event_entries_.push_back({entry.tick, entry.number});
    }
    if (entry.is_chat) {
        chat_entries_.push_back(entry.number);
        ++counts.chats;
    }
    if (!entry.action_id.empty()) {
        ids_.emplace(key_of(seat, entry.action_id, entry.is_chat), entry.number);
        counts.action_ids += entry.is_chat ? 0 : 1;
    }
}

// The second digest includes a secret, so that a client cannot craft two ids that collide.
MatchLog::IdKey MatchLog::key_of(std::size_t seat, const std::string& id, bool is_chat) {
    static const std::string secret = random_hex(16);
    return {digest(id) + 2 * seat + (is_chat ? 1 : 0), digest(secret + id)};
}

std::int64_t MatchLog::action_entry(std::size_t seat, const std::string& id) const {
    const auto found = ids_.find(key_of(seat, id, false));
    return found == ids_.end() ? 0 : found->second;
}

std::int64_t MatchLog::chat_entry(std::size_t seat, const std::string& id) const {
    const auto found = ids_.find(key_of(seat, id, true));
    return found == ids_.end() ? 0 : found->second;
}

std::span<const MatchLog::EventEntry> MatchLog::event_entries_after(std::int64_t tick) const {
    return {std::ranges::upper_bound(event_entries_, tick, {}, &EventEntry::tick),
            event_entries_.end()};
}

std::span<const std::int64_t> MatchLog::chat_entries_after(std::int64_t count) const {
    return std::span{chat_entries_}.subspan(
        static_cast<std::size_t>(std::min(count, chat_count())));
}

}  // namespace takt::frontend
