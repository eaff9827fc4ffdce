#include "server/hosted_match.hpp"

#include "server/reply.hpp"
#include "server/size_limit.hpp"
#include "server/tokens.hpp"
#include "simulation/simulation_state.hpp"
#include "types/digest.hpp"

#include <deque>

namespace takt::detail {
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
                         std::shared_ptr<const Edition> edition, const World& world,
                         MatchStore& store, Commit& opening)
    : store_{store},
      record_{std::move(record)},
      edition_{std::move(edition)},
      world_{world},
      ids_by_seat_(record_->seats.size()) {
    journal_.emplace(sink(), *edition_->plan, world_, RecordOptions::Detail::inputs);
    opening = take_stock(match(), stored_form(world_, *edition_->plan));
    opening.creates = true;
}

Match& HostedMatch::match() const {
    constexpr std::size_t most_kept = 16;
    thread_local std::deque<std::pair<const Plan*, Match>> spares;
    auto spare =
        std::ranges::find(spares, edition_->plan.get(), &std::pair<const Plan*, Match>::first);
    if (spare == spares.end()) {
        if (spares.size() == most_kept) {
            spares.pop_back();
        }
        spares.emplace_front(
            edition_->plan.get(),
            Match{SimulationState::make(edition_->plan, world_, SimulationState::for_rerun({}))});
        spare = spares.begin();
    }
    spare->second.sim().restore(world_);
    return spare->second;
}

BlockWriter::Sink HostedMatch::sink() {
    return [this](std::string_view bytes) { unstored_ += bytes; };
}

// Going on with a replay starts by naming the rules again, so it is put off until there is
// something to write.
Journal& HostedMatch::journal() {
    if (!journal_) {
        journal_.emplace(sink(), *edition_->plan, static_cast<std::uint64_t>(standing_.part_size),
                         RecordOptions::Detail::inputs);
    }
    standing_.at_keyframe = false;
    return *journal_;
}

// Two digests, the second with a secret, so that no two ids can be made to meet.
HostedMatch::IdKey HostedMatch::key_of(std::size_t seat, const std::string& id) {
    static const std::string secret = random_hex(16);
    return {digest(id) + seat, digest(secret + id)};
}

std::int64_t HostedMatch::entry_for(std::size_t seat, const std::string& id) const {
    const auto found = ids_.find(key_of(seat, id));
    return found == ids_.end() ? 0 : found->second;
}

std::span<const HostedMatch::Eventful> HostedMatch::eventful_after(std::int64_t tick) const {
    return {std::ranges::upper_bound(eventful_, tick, {}, &Eventful::tick), eventful_.end()};
}

void HostedMatch::take_note(const LogEntry& entry) {
    if (!entry.events.empty()) {
        eventful_.push_back({entry.tick, entry.number});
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
    const Played played = game.wait(elapsed);
    if (game.time_left() == Duration::zero() && elapsed == Duration::zero()) {
        throw Error{"a deadline is still due after its tick"};
    }
    Commit commit = after_tick(game, played, elapsed, {}, warn);
    take_note(commit.entries.back());
    return commit;
}

Commit HostedMatch::act(std::size_t seat, const ActionRequest& request, const Warn& warn) {
    if (ids_by_seat_[seat] == most_ids_for_a_seat) {
        throw Refusal{429, "this seat has reached the limit of 100,000 actions in a match"};
    }
    const auto legal = [&] {
        return match().legal_actions(entity_at_seat(*record_, world_, seat));
    };
    return act(seat, request.id(), request.read(edition_->plan->actions, world_, legal), warn);
}

Commit HostedMatch::act(std::size_t seat, const std::string& id, const Value& action,
                        const Warn& warn) {
    Match& game = match();
    const Entity player = entity_at_seat(*record_, world_, seat);
    const Duration elapsed = std::min(action ? time_to_catch_up() : edition_->plan->settings.step,
                                      game.time_left().value_or(Duration::max()));
    Played played;
    if (standing_.over || (!player && record_->seats[seat].name != nameless_seat)) {
        played.code = standing_.over ? Code::refused : Code::gone;
        played.reason = standing_.over ? "the game is over" : "your entity is gone";
    } else {
        played = action ? game.act(player, action, elapsed) : game.wait(elapsed);
    }
    const Input input{player, action};
    Commit commit = after_tick(game, played, elapsed, {&input, action ? 1U : 0U}, warn);
    LogEntry& entry = commit.entries.back();
    entry.seat = static_cast<std::int64_t>(seat);
    entry.action_id = id;
    entry.receipt = receipt_document(game, player, id, played);
    take_note(entry);
    if (!commit.standing && id.empty()) {
        last_entry_ = entry.previous;
    }
    return commit;
}

Commit HostedMatch::after_tick(const Match& match, const Played& played, Duration elapsed,
                               std::span<const Input> actions, const Warn& warn) {
    if (!played.failures.empty()) {
        warn(to_string(played.failures.front()));
    }
    if (!played.ticked) {
        return {.match = record_, .entries = {next_entry()}};
    }
    if (match.world().tick() > most_ticks) {
        throw Error{"it has reached the limit of 1,000,000 ticks"};
    }
    std::string stored = stored_form(match.world(), *edition_->plan);
    if (size_ <= max_size_ && stored.size() > max_size_) {
        const std::string problem =
            "this tick would take the match past " + size_limit_text(max_size_);
        warn(problem);
        throw Refusal{409, problem};
    }
    world_ = match.world();
    journal().tick(elapsed, actions, world_, {});
    Commit commit = take_stock(match, std::move(stored));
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

Commit HostedMatch::take_stock(const Match& match, std::string stored) {
    standing_.over = match.is_over();
    if (standing_.over) {
        journal().finish(world_);
    }
    deadline_ = deadline_of(*record_, match);
    standing_.due = bots_to_act(match).empty() ? deadline_ : wall_clock();

    Commit commit{.match = record_, .entries = {next_entry()}};
    if (std::exchange(standing_.rules, edition_->digest) != edition_->digest) {
        commit.about = edition_->about;
    }
    commit.standing = standing_;
    size_ = stored.size();
    commit.world = std::move(stored);
    return commit;
}

LogEntry HostedMatch::next_entry() {
    standing_.part_size += std::ssize(unstored_);
    const std::int64_t previous = std::exchange(last_entry_, store_.new_entry_number());
    return {last_entry_, previous, standing_.part, static_cast<std::int64_t>(world_.tick()),
            std::exchange(unstored_, {})};
}

}  // namespace takt::detail
