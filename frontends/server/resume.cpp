// Loads a match from the store, under rules that may have changed. Its state always comes from its
// stored world. Its old moves are run again only to decide whether its replay can continue in the
// same part.

#include "server/hosted_match.hpp"

#include <takt/comparison.hpp>

namespace takt::frontend {

HostedMatch::HostedMatch(std::shared_ptr<const MatchRecord> record, ServedModels& served,
                         MatchStore& store, const Warn& warn, std::optional<Commit>& upgrade)
    : store_{store}, record_{std::move(record)}, ids_by_seat_(record_->seats.size()) {
    std::string stored;
    std::tie(status_, stored) = store.status_and_world(record_->number);
    store.visit_entries(record_->number, [&](const LogEntry& entry) {
        last_entry_ = entry.number;
        index_entry(entry);
    });
    const RulesUpgrade change = served.upgrade_from(record_->model, status_.rules, store);
    version_ = change.stored;
    world_ = version_->decode(stored, "its world");
    size_ = stored.size();
    if (status_.over) {
        return;
    }

    std::optional<LogEntry> closing;
    // The digest does not cover rule bodies, so only rerunning the moves reveals a change in them.
    if ((status_.run != store.run || stored_digest(*version_) != status_.rules) &&
        !replay_still_verifies()) {
        closing = close_part(stored);
        warn("the rules have changed, so its replay goes on in part " +
             std::to_string(status_.part));
    }
    reload(change, warn);
    deadline_ = deadline_of(*record_, match());
    if (closing || stored_digest(*version_) != status_.rules) {
        upgrade = commit_state(match(), version_->encode(world_));
        if (closing) {
            upgrade->entries.insert(upgrade->entries.begin(), std::move(*closing));
        }
    }
}

bool HostedMatch::replay_still_verifies() const {
    const Archive so_far = Archive::from_bytes(store_.replay(record_->number, status_.part));
    try {
        const Comparison verdict = verify(so_far, version_->rules(), {.threads = 1});
        return !verdict.divergence && verdict.hash == world_.hash();
    } catch (const Error&) {
        return false;
    }
}

LogEntry HostedMatch::close_part(const std::string& world) {
    LogEntry entry =
        next_entry(Journal::final_piece(static_cast<std::uint64_t>(status_.part_size),
                                        status_.at_keyframe ? std::string_view{} : world));
    ++status_.part;
    status_.part_size = 0;
    status_.at_keyframe = true;
    journal_.emplace(*version_, world_);
    return entry;
}

void HostedMatch::reload(const RulesUpgrade& change, const Warn& warn) {
    std::string refusal = change.refusal;
    if (change.next != change.stored) {
        try {
            world_ = change.next->carry_over(world_, *version_);
        } catch (const Error& error) {
            refusal = error.what();
        }
    }
    if (!refusal.empty()) {
        warn("it goes on under its old script: " + refusal);
    } else if (change.next != change.stored) {
        const bool has_journal = journal_.has_value();
        version_ = change.next;
        has_journal ? journal().reload(*version_) : void(journal());
    }
}

}  // namespace takt::frontend
