// How the peers agree on the last input of a player who has vanished.
//
// A peer that drops a player stops listening to it, and lists it in every message. Any peer that
// hears of that drops the player too. From then on the player's inputs spread only by being passed
// on, among peers that have not been dropped.
//
// The player's last tick is settled when a peer needs its next input and lacks it. The peer waits
// until every other peer that plays in that tick has reported three things: it has dropped the very
// same players, it has confirmed the tick before, and it lacks that input too. By then each of them
// listens only to the others, and none has the input, so none can ever get it. If one more player
// is dropped meanwhile, the reports so far are void, since that one may have passed the input on.

#include "lockstep/session.hpp"

#include <algorithm>

namespace takt {

using detail::Message;

void Lockstep::Session::drop(std::uint32_t number) {
    const auto known = players_.find(number);
    if (number == options_.player || known == players_.end() || !known->second.seat) {
        throw Error{"cannot drop player " + std::to_string(number) +
                    (number == options_.player ? ", who is this peer: call leave"
                                               : ", who is not in the session")};
    }
    stop_listening_to(number);
    compare_hashes();
}

void Lockstep::Session::stop_listening_to(std::uint32_t number) {
    Player& player = players_[number];
    if (std::exchange(player.is_dropped, true)) {
        return;
    }
    dropped_.insert(std::ranges::upper_bound(dropped_, number), number);
    // Inputs past a gap are left out of this peer's reports, so it must not use them later.
    player.frames.erase(player.frames.lower_bound(player.seat ? next_frame_of(player) : 0),
                        player.frames.end());
    player.hashes.clear();
    player.invitation.clear();
}

bool Lockstep::Session::takes_part(const Player& player) const {
    return player.seat && !player.is_dropped && player.seat->last > confirmed_tick();
}

void Lockstep::Session::hear_of_drops(const Message& message, Player& sender) {
    if (!takes_part(sender)) {
        return;
    }
    if (std::ranges::count(message.dropped, options_.player) != 0) {
        is_dropped_ = true;
        return;
    }
    std::ranges::for_each(message.dropped,
                          [&](std::uint32_t number) { stop_listening_to(number); });
    // All that a report holds only grows, so the order in which messages come does not matter.
    if (message.dropped.size() > sender.report.dropped) {
        sender.report = {message.dropped.size()};
    }
    if (message.dropped.size() == sender.report.dropped) {
        sender.report.confirmed = std::max(sender.report.confirmed, message.confirmed);
        for (const detail::NextNeeded& wants : message.wants) {
            if (std::ranges::binary_search(message.dropped, wants.player)) {
                std::uint64_t& next = sender.report.next_frames[wants.player];
                next = std::max(next, wants.frame);
            }
        }
    }
}

// After a partition, each side has dropped the other. The larger side goes on or, failing that, the
// side with the lowest number.
void Lockstep::Session::hear_from_dropped(const Message& message) {
    std::vector<std::uint32_t> own;
    std::vector<std::uint32_t> other;
    for (const auto& [number, player] : players_) {
        const bool is_theirs = !std::ranges::binary_search(message.dropped, number);
        if (!player.seat || (!player.is_dropped && player.seat->last <= confirmed_tick())) {
            continue;
        }
        if (is_theirs && !player.is_dropped) {
            return;
        }
        is_theirs ? other.push_back(number) : player.is_dropped ? void() : own.push_back(number);
    }
    is_dropped_ =
        !own.empty() && (other.size() != own.size() ? other.size() > own.size() : other < own);
}

bool Lockstep::Session::owes_report(const Player& peer) const {
    const std::uint64_t next = confirmed_tick() + 1;
    const auto is_unreported = [&](std::uint32_t number) {
        const auto lacks = peer.report.next_frames.find(number);
        return peer.report.dropped != dropped_.size() || peer.report.confirmed < confirmed_tick() ||
               lacks == peer.report.next_frames.end() || lacks->second != next;
    };
    return takes_part(peer) && std::ranges::any_of(dropped_, [&](std::uint32_t number) {
               const Player& player = players_.at(number);
               return plays(player, next) && !player.frames.contains(next) && is_unreported(number);
           });
}

void Lockstep::Session::settle_drops() {
    const auto owes = [&](const auto& entry) {
        return entry.first != options_.player && owes_report(entry.second);
    };
    if (dropped_.empty() || std::ranges::any_of(players_, owes)) {
        return;
    }
    const std::uint64_t next = confirmed_tick() + 1;
    for (const std::uint32_t number : dropped_) {
        if (Player& player = players_.at(number);
            plays(player, next) && !player.frames.contains(next)) {
            player.seat->last = next - 1;
        }
    }
}

std::vector<detail::InputRun> Lockstep::Session::inputs_to_pass_on() const {
    std::vector<detail::InputRun> runs;
    for (const std::uint32_t number : dropped_) {
        std::uint64_t first = UINT64_MAX;
        for (const auto& [other, peer] : players_) {
            if (other != options_.player && peer.seat && !is_out(peer) &&
                peer.confirmed < peer.seat->last) {
                const auto lacks = peer.report.next_frames.find(number);
                first = std::min(
                    first, std::max({peer.confirmed + 1, peer.seat->since + 1,
                                     lacks == peer.report.next_frames.end() ? 0 : lacks->second}));
            }
        }
        if (detail::InputRun run = inputs_from(number, first); !run.frames.empty()) {
            runs.push_back(std::move(run));
        }
    }
    return runs;
}

void Lockstep::Session::take_passed_on(detail::InputRun& run) {
    Player& player = players_[run.player];
    for (std::size_t i = 0; player.seat && i != run.frames.size(); ++i) {
        if (const std::uint64_t tick = run.first_frame + i;
            tick == next_frame_of(player) && tick <= player.seat->last) {
            player.frames.emplace(tick, std::move(run.frames[i]));
        }
    }
}

}  // namespace takt
