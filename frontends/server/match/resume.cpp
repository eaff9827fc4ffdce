// Loads a match from the store, under rules that may have changed. Its state always comes from its
// stored world. Its old moves are run again only to decide whether its replay can continue in the
// same part.

#include "server/match/hosted_match.hpp"

#include <takt/comparison.hpp>

namespace takt::frontend {

HostedMatch::HostedMatch(Services& services, const MatchLog& log, std::optional<Commit>& upgrade)
    : services_{services} {
    const RulesUpgrade change = load(log);
    std::optional<LogEntry> closing;
    // The digest does not cover rule bodies, so only rerunning the moves reveals a change in them.
    if (!status_.over && (status_.run != services.store.run || is_from_another_program()) &&
        !replay_still_verifies(log)) {
        closing = close_part(log.world());
        warn("the rules have changed, so its replay goes on in part " +
             std::to_string(status_.part));
    }
    status_.over ? void() : reload(change);
    deadline_ = deadline_in(match());
    if (closing || is_from_another_program()) {
        upgrade = commit_state(match(), version_->encode(world_));
        if (closing) {
            upgrade->entries.insert(upgrade->entries.begin(), std::move(*closing));
        }
    }
    ++services_.in_memory;
}

void HostedMatch::follow(const MatchLog& log) {
    load(log);
    deadline_ = deadline_in(match());
}

RulesUpgrade HostedMatch::load(const MatchLog& log) {
    record_ = log.record();
    status_ = log.status();
    is_revised_ = false;
    journal_.reset();
    RulesUpgrade change =
        services_.served()->upgrade_from(record_->model, status_.rules, services_.store);
    version_ = change.stored;
    world_ = version_->decode(log.world(), "its world");
    size_ = log.world().size();
    return change;
}

bool HostedMatch::replay_still_verifies(const MatchLog& log) const {
    const Archive so_far =
        Archive::from_bytes(services_.store.replay(record_->number, status_.part, log.last()));
    try {
        const Comparison verdict = verify(so_far, version_->rules(), {.threads = 1});
        return !verdict.divergence && verdict.hash == world_.hash();
    } catch (const Error&) {
        return false;
    }
}

LogEntry HostedMatch::close_part(const std::string& world) {
    LogEntry entry = next_entry(
        Journal::final_piece(static_cast<std::uint64_t>(status_.part_size),
                             status_.part_end == ReplayEnd::keyframe ? std::string_view{} : world));
    ++status_.part;
    status_.part_size = 0;
    status_.part_end = ReplayEnd::keyframe;
    journal_.emplace(*version_, world_);
    return entry;
}

void HostedMatch::reload(const RulesUpgrade& change) {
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
