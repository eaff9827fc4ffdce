#include "server/match/hosted_match.hpp"

#include "server/match/size_limit.hpp"

#include <takt/text.hpp>

namespace takt::frontend {
namespace {

constexpr std::uint64_t most_ticks = 1'000'000;

}  // namespace

HostedMatch::HostedMatch(Services& services, MatchRecord record,
                         std::shared_ptr<const RulesVersion> version, const World& world,
                         Commit& opening)
    : services_{services}, version_{std::move(version)}, world_{world} {
    revise(std::move(record));
    journal_.emplace(*version_, world_);
    opening = commit_state(match(), version_->encode(world_));
    opening.kind = Commit::Kind::creates;
    services_.store.writer.place(opening, 0, 0);
    ++services_.in_memory;
}

Match& HostedMatch::match() const {
    Match& borrowed = borrow_match(*version_, world_);
    borrowed.set_recent(status_.recent);
    return borrowed;
}

void HostedMatch::warn(const std::string& text) const {
    services_.warn("match " + record_->id + ": " + text);
}

// A replay that is continued must first repeat either its rules or its world, so the journal is not
// created until there is something to write. Servers that share a match may do that at every move.
Journal& HostedMatch::journal() {
    const auto size = static_cast<std::uint64_t>(status_.part_size);
    if (!journal_ && status_.part_end == ReplayEnd::tick &&
        stored_digest(*version_) == status_.rules && size_ < version_->description().size()) {
        journal_.emplace(*version_, size, world_);
    } else if (!journal_) {
        journal_.emplace(*version_, size);
    }
    status_.part_end = ReplayEnd::other;
    return *journal_;
}

void HostedMatch::revise(MatchRecord record) {
    if (!record.started && (record.ended || std::ranges::all_of(record.seats, &Seat::is_taken))) {
        record.started = status_.waiting_since = services_.store.clock.now();
    }
    ++record.revision;
    record_ = std::make_shared<const MatchRecord>(std::move(record));
    is_revised_ = true;
}

Commit HostedMatch::reseat(std::vector<Seat> seats) {
    const Match& game = match();
    for (const std::size_t seat : seats_to_act(game, true)) {
        status_.waiting_since =
            seats[seat].bot.empty() ? services_.store.clock.now() : status_.waiting_since;
    }
    MatchRecord record = *record_;
    record.seats = std::move(seats);
    revise(std::move(record));
    return commit_state(game, version_->encode(world_));
}

Duration HostedMatch::time_to_catch_up() const {
    const std::int64_t now = services_.store.clock.now();
    return std::max(
        std::chrono::milliseconds{now - record_->started.value_or(now)} - world_.total_elapsed(),
        Duration::zero());
}

std::optional<std::int64_t> HostedMatch::deadline_in(const Match& match) const {
    const std::optional<Duration> left = match.time_left();
    if (!left || !record_->started) {
        return std::nullopt;
    }
    return *record_->started +
           std::chrono::ceil<std::chrono::milliseconds>(world_.total_elapsed() + *left).count();
}

std::optional<std::int64_t> HostedMatch::takeover_time(const Match& match) const {
    if (record_->takeover_after == 0 || seats_to_act(match, false).empty()) {
        return std::nullopt;
    }
    return status_.waiting_since + record_->takeover_after;
}

std::vector<std::size_t> HostedMatch::seats_to_act(const Match& match, bool of_bots) const {
    std::vector<std::size_t> seats;
    for (std::size_t seat = 0; record_->started && seat != record_->seats.size(); ++seat) {
        if (record_->seats[seat].bot.empty() != of_bots &&
            std::ranges::count(match.to_act(), entity_at_seat(*record_, world_, seat)) != 0) {
            seats.push_back(seat);
        }
    }
    return seats;
}

Commit HostedMatch::pass_deadline() {
    Match& game = match();
    const Duration elapsed = game.time_left().value_or(Duration::zero());
    const std::vector<Entity> awaited = game.to_act();
    const PlayResult played = game.wait(elapsed);
    if (game.time_left() == Duration::zero() && elapsed == Duration::zero()) {
        throw Error{"a deadline is still due after its tick"};
    }
    if (game.to_act() != awaited) {
        status_.waiting_since = services_.store.clock.now();
    }
    return after_tick(game, played, elapsed, {});
}

HostedMatch::Acted HostedMatch::act(std::size_t seat, const ActionRequest& request) {
    const std::vector<Type> actions = version_->rules().actions();
    if (request.chosen_at(actions).value_or(world_.tick()) != world_.tick()) {
        LogEntry entry = next_entry({});
        entry.seat = static_cast<std::int64_t>(seat);
        entry.action_id = request.id();
        entry.receipt = stale_receipt(world_.tick(), request.id());
        return {{.match = record_, .entries = {std::move(entry)}}};
    }
    const auto legal = [&] {
        return match().legal_actions(entity_at_seat(*record_, world_, seat));
    };
    return act(seat, request.id(), request.read(actions, world_, legal));
}

HostedMatch::Acted HostedMatch::act(std::size_t seat, const std::string& id, const Value& action) {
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
    if (played.accepted) {
        status_.waiting_since = services_.store.clock.now();
    }

    const std::vector<Journal::Action> actions(action ? 1 : 0, {player, action});
    Acted acted{after_tick(game, played, elapsed, actions), played.accepted};
    LogEntry& entry = acted.commit.entries.back();
    entry.seat = static_cast<std::int64_t>(seat);
    entry.action_id = id;
    entry.receipt = receipt_document(game, player, id, played);
    return acted;
}

Commit HostedMatch::after_tick(const Match& match, const PlayResult& played, Duration elapsed,
                               const std::vector<Journal::Action>& actions) {
    if (!played.failures.empty()) {
        warn(to_string(played.failures.front()));
    }
    if (!played.ticked) {
        return {.match = record_, .entries = {next_entry({})}};
    }
    if (match.world().tick() > most_ticks) {
        throw Error{"it has reached the limit of 1,000,000 ticks"};
    }
    // A match that is already too large, having been stored under another limit, continues.
    std::string stored = version_->encode(match.world());
    if (const std::size_t most = services_.options.max_match;
        size_ <= most && stored.size() > most) {
        const std::string problem = "this tick would take the match past " + size_limit_text(most);
        warn(problem);
        throw HttpError{409, problem};
    }
    journal().tick(elapsed, actions, match.world());
    status_.part_end = ReplayEnd::tick;
    status_.recent = match.recent();
    const World before = std::exchange(world_, match.world());
    Commit commit = commit_state(match, std::move(stored));
    commit.entries.back().events = pack_events(*record_, match, played.events);
    try {
        const Event move = played.accepted && !actions.empty()
                               ? Event{Value{actions[0].action}, actions[0].actor}
                               : Event{};
        commit.entries.back().story = pack_story(*record_, match, before, move, played.events);
    } catch (...) {
        warn("a tick cannot be narrated: " + exception_text());
    }
    return commit;
}

Commit HostedMatch::commit_state(const Match& match, std::string stored) {
    Commit commit;
    if (!status_.over && match.is_over()) {
        status_.over = true;
        journal().finish(world_);
        MatchRecord record = *record_;
        record.ended = wall_clock();
        revise(std::move(record));
        commit.result = result_document(*record_, &match);
    }
    deadline_ = deadline_in(match);
    status_.due = seats_to_act(match, true).empty() ? deadline_ : services_.store.clock.now();
    if (const std::optional<std::int64_t> takeover = takeover_time(match)) {
        status_.due = std::min(*takeover, status_.due.value_or(*takeover));
    }
    if (std::string replay = journal_ ? journal_->take() : ""; !replay.empty()) {
        commit.entries.push_back(next_entry(std::move(replay)));
    }
    if (std::exchange(status_.rules, stored_digest(*version_)) != stored_digest(*version_)) {
        commit.about = version_->description();
    }
    status_.run = services_.store.run;
    commit.match = record_;
    commit.revises = std::exchange(is_revised_, false);
    commit.status = status_;
    size_ = stored.size();
    commit.world = std::move(stored);
    return commit;
}

LogEntry HostedMatch::next_entry(std::string replay) {
    status_.part_size += std::ssize(replay);
    return {.part = status_.part,
            .tick = static_cast<std::int64_t>(world_.tick()),
            .replay = std::move(replay)};
}

}  // namespace takt::frontend
