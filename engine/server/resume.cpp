// Brings a match back from the store, under rules that may have changed. Its state always comes
// from its stored world. Its old moves are run again only to see whether its replay can go on in
// one piece.

#include "format/catalog.hpp"
#include "reload/reload.hpp"
#include "server/hosted_match.hpp"
#include "server/size_limit.hpp"

#include <takt/comparison.hpp>

namespace takt::detail {

HostedMatch::HostedMatch(std::shared_ptr<const MatchRecord> record, Editions& editions,
                         MatchStore& store, const Warn& warn, std::optional<Commit>& upgrade)
    : store_{store}, record_{std::move(record)}, ids_by_seat_(record_->seats.size()) {
    std::string stored;
    std::tie(standing_, stored) = store.standing_and_world(record_->number);
    store.visit_entries(record_->number, [&](const LogEntry& entry) {
        last_entry_ = entry.number;
        take_note(entry);
    });
    const Lineage lineage = editions.lineage_of(record_->model, standing_.rules, store);
    edition_ = lineage.stored;
    Catalog catalog{edition_->plan, *storage_of(world_)};
    ValueReader in{&catalog};
    in.open(stored, "its world", 0);
    world_ = read_world(in).world;
    size_ = stored.size();
    if (standing_.over) {
        return;
    }

    std::optional<LogEntry> closing;
    // Nothing but running them shows that the bodies of rules have changed.
    if ((standing_.run != store.run || edition_->digest != standing_.rules) &&
        !can_repeat_its_moves()) {
        closing = close_part(stored);
        warn("the rules have changed, so its replay goes on in part " +
             std::to_string(standing_.part));
    }
    reload(lineage, warn);
    deadline_ = deadline_of(*record_, match());
    if (closing || edition_->digest != standing_.rules) {
        upgrade = take_stock(match(), stored_form(world_, *edition_->plan));
        if (closing) {
            upgrade->entries.insert(upgrade->entries.begin(), std::move(*closing));
        }
    }
}

bool HostedMatch::can_repeat_its_moves() const {
    const Archive so_far = Archive::from_bytes(store_.replay(record_->number, standing_.part));
    try {
        const Comparison verdict = verify(so_far, match().sim().rules(), {.threads = 1});
        return !verdict.divergence && verdict.hash == world_.hash();
    } catch (const Error&) {
        return false;
    }
}

LogEntry HostedMatch::close_part(const std::string& world) {
    BlockWriter blocks{sink(), static_cast<std::uint64_t>(standing_.part_size)};
    if (!standing_.at_keyframe) {
        blocks.write(Section::world, world);
    }
    blocks.write(Section::end, {});
    blocks.flush();
    LogEntry entry = next_entry();
    ++standing_.part;
    standing_.part_size = 0;
    standing_.at_keyframe = true;
    journal_.emplace(sink(), *edition_->plan, world_, RecordOptions::Detail::inputs);
    return entry;
}

void HostedMatch::reload(const Lineage& lineage, const Warn& warn) {
    std::string refusal = lineage.refusal;
    if (lineage.next != lineage.stored) {
        try {
            World carried = world_;
            InputQueue none;
            carry_over(carried, none, *edition_->plan, lineage.next->plan);
            world_ = carried;
        } catch (const Error& error) {
            refusal = error.what();
        }
    }
    if (!refusal.empty()) {
        warn("it goes on under its old script: " + refusal);
    } else if (lineage.next != lineage.stored) {
        const bool has_journal = journal_.has_value();
        edition_ = lineage.next;
        has_journal ? journal().edit({.rules = edition_->plan}) : void(journal());
        journal().flush();
    }
}

}  // namespace takt::detail
