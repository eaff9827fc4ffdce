#include "server/hosted_match.hpp"

#include "server/reply.hpp"
#include "server/size_limit.hpp"
#include "server/tokens.hpp"

#include <takt/text.hpp>

#include <deque>

namespace takt::frontend {
namespace {

constexpr std::uint32_t most_ids_for_a_seat = 100'000;
constexpr std::uint64_t most_ticks = 1'000'000;

}  // namespace

std::int64_t wall_clock() {
    return std::chrono::floor<std::chrono::milliseconds>(
               std::chrono::system_clock::now().time_since_epoch())
        .count();
}

HostedMatch::HostedMatch(std::shared_ptr<const MatchRecord> record,
                         std::shared_ptr<const RulesVersion> version, const World& world,
                         MatchStore& store, Commit& opening)
    : store_{store},
      record_{std::move(record)},
      version_{std::move(version)},
      world_{world},
      ids_by_seat_(record_->seats.size()) {
    journal_.emplace(*version_, world_);
    opening = commit_state(match(), version_->encode(world_));
    opening.creates = true;
}

Match& HostedMatch::match() const {
    constexpr std::size_t most_kept = 16;
    thread_local std::deque<std::pair<const Model*, Match>> spares;
    auto spare =
        std::ranges::find(spares, &version_->model(), &std::pair<const Model*, Match>::first);
    if (spare == spares.end()) {
        if (spares.size() == most_kept) {
            spares.pop_back();
        }
        spares.emplace_front(&version_->model(),
                             Match{Simulation{version_->rules(), {.logger = silent_logger()}}});
        spare = spares.begin();
    }
    spare->second.sim().restore(world_);
    return spare->second;
}

// Continuing a replay starts by writing the rules again, so the journal is not created until there
// is something to write.
Journal& HostedMatch::journal() {
    if (!journal_) {
        journal_.emplace(*version_, static_cast<std::uint64_t>(status_.part_size));
    }
    status_.at_keyframe = false;
    return *journal_;
}

// The second digest includes a secret, so that a client cannot craft two ids that collide.
HostedMatch::IdKey HostedMatch::key_of(std::size_t seat, const std::string& id) {
    static const std::string secret = random_hex(16);
    return {digest(id) + seat, digest(secret + id)};
}

std::int64_t HostedMatch::entry_for(std::size_t seat, const std::string& id) const {
    const auto found = ids_.find(key_of(seat, id));
    return found == ids_.end() ? 0 : found->second;
}

std::span<const HostedMatch::EventEntry> HostedMatch::event_entries_after(std::int64_t tick) const {
    return {std::ranges::upper_bound(event_entries_, tick, {}, &EventEntry::tick),
            event_entries_.end()};
}

void HostedMatch::index_entry(const LogEntry& entry) {
    if (!entry.events.empty()) {
        event_entries_.push_back({entry.tick, entry.number});
    }
    if (!entry.action_id.empty()) {
        const auto seat = static_cast<std::size_t>(entry.seat);
        ids_.emplace(key_of(seat, entry.action_id), entry.number);
        ++ids_by_seat_.at(seat);
    }
}

Duration HostedMatch::time_to_catch_up() const {
    return std::max(
        std::chrono::milliseconds{wall_clock() - record_->created} - world_.total_elapsed(),
        Duration::zero());
}

Commit HostedMatch::pass_deadline(const Warn& warn) {
    Match& game = match();
    const Duration elapsed = game.time_left().value_or(Duration::zero());
    const PlayResult played = game.wait(elapsed);
    if (game.time_left() == Duration::zero() && elapsed == Duration::zero()) {
        throw Error{"a deadline is still due after its tick"};
    }
    Commit commit = after_tick(game, played, elapsed, {}, warn);
    index_entry(commit.entries.back());
    return commit;
}

Commit HostedMatch::act(std::size_t seat, const ActionRequest& request, const Warn& warn) {
    if (ids_by_seat_[seat] == most_ids_for_a_seat) {
        throw HttpError{429, "this seat has reached the limit of 100,000 actions in a match"};
    }
    const auto legal = [&] {
        return match().legal_actions(entity_at_seat(*record_, world_, seat));
    };
    return act(seat, request.id(), request.read(version_->rules().actions(), world_, legal), warn);
}

Commit HostedMatch::act(std::size_t seat, const std::string& id, const Value& action,
                        const Warn& warn) {
    Match& game = match();
    const Entity player = entity_at_seat(*record_, world_, seat);
    const Duration elapsed = std::min(action ? time_to_catch_up() : version_->rules().step(),
                                      game.time_left().value_or(Duration::max()));
    PlayResult played;
    if (status_.over || (!player && record_->seats[seat].name != nameless_seat)) {
        played.code = status_.over ? Code::refused : Code::gone;
        played.reason = status_.over ? "the game is over" : "your entity is gone";
    } else {
        played = action ? game.act(player, action, elapsed) : game.wait(elapsed);
    }

    const std::vector<Journal::Action> actions(action ? 1 : 0, {player, action});
    Commit commit = after_tick(game, played, elapsed, actions, warn);
    commit.is_accepted = played.accepted;
    LogEntry& entry = commit.entries.back();
    entry.seat = static_cast<std::int64_t>(seat);
    entry.action_id = id;
    entry.receipt = receipt_document(game, player, id, played);
    index_entry(entry);
    if (!commit.status && id.empty()) {
        last_entry_ = entry.previous;
    }
    return commit;
}

Commit HostedMatch::after_tick(const Match& match, const PlayResult& played, Duration elapsed,
                               const std::vector<Journal::Action>& actions, const Warn& warn) {
    if (!played.failures.empty()) {
        warn(to_string(played.failures.front()));
    }
    if (!played.ticked) {
        return {.match = record_, .entries = {next_entry(journal_ ? journal_->take() : "")}};
    }
    if (match.world().tick() > most_ticks) {
        throw Error{"it has reached the limit of 1,000,000 ticks"};
    }
    std::string stored = version_->encode(match.world());
    if (size_ <= max_size_ && stored.size() > max_size_) {
        const std::string problem =
            "this tick would take the match past " + size_limit_text(max_size_);
        warn(problem);
        throw HttpError{409, problem};
    }
    world_ = match.world();
    journal().tick(elapsed, actions, world_);
    Commit commit = commit_state(match, std::move(stored));
    commit.entries.back().events = pack_events(*record_, match, played.events);
    return commit;
}

std::vector<std::size_t> HostedMatch::bots_to_act(const Match& match) const {
    std::vector<std::size_t> seats;
    for (std::size_t seat = 0; seat != record_->seats.size(); ++seat) {
        if (!record_->seats[seat].bot.empty() &&
            std::ranges::count(match.to_act(), entity_at_seat(*record_, world_, seat)) != 0) {
            seats.push_back(seat);
        }
    }
    return seats;
}

Commit HostedMatch::commit_state(const Match& match, std::string stored) {
    status_.over = match.is_over();
    if (status_.over) {
        journal().finish(world_);
    }
    deadline_ = deadline_of(*record_, match);
    status_.due = bots_to_act(match).empty() ? deadline_ : wall_clock();

    Commit commit{.match = record_, .entries = {next_entry(journal_ ? journal_->take() : "")}};
    if (std::exchange(status_.rules, stored_digest(*version_)) != stored_digest(*version_)) {
        commit.about = version_->description();
    }
    commit.status = status_;
    size_ = stored.size();
    commit.world = std::move(stored);
    return commit;
}

LogEntry HostedMatch::next_entry(std::string replay) {
    status_.part_size += std::ssize(replay);
    const std::int64_t previous = std::exchange(last_entry_, store_.new_entry_number());
    return {last_entry_, previous, status_.part, static_cast<std::int64_t>(world_.tick()),
            std::move(replay)};
}

}  // namespace takt::frontend
