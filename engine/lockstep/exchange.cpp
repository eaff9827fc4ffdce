// Builds the messages that a session sends to its peers, and handles the messages it receives.

#include "lockstep/session.hpp"

#include <algorithm>

namespace takt {

using detail::Message;
using detail::NextNeeded;

std::uint64_t Lockstep::Session::next_frame_of(const Player& player) const {
    std::uint64_t next = std::max(confirmed_tick() + 1, player.seat->first_frame);
    while (player.frames.contains(next)) {
        ++next;
    }
    return next;
}

/// Returns the earliest local frame and hash that some peer may still need. A player admitted in a
/// tick that is not yet confirmed here will need everything after that tick.
NextNeeded Lockstep::Session::least_wanted() const {
    NextNeeded least{options_.player, confirmed_tick() + 1, confirmed_tick() + 1};
    for (const auto& [number, player] : players_) {
        if (number == options_.player || !player.seat || is_overdue(player)) {
            continue;
        }
        const std::uint64_t frame = std::max(player.wants.frame, player.seat->since + 1);
        const std::uint64_t hash = std::max(player.wants.hash, player.seat->since);
        least.frame = frame > player.seat->last ? least.frame : std::min(least.frame, frame);
        least.hash = hash > player.seat->last ? least.hash : std::min(least.hash, hash);
    }
    return least;
}

bool Lockstep::Session::is_delivered() const {
    const std::uint64_t last = has_left_ ? sealed_ : confirmed_tick();
    return std::ranges::all_of(players_, [&](const auto& entry) {
        const Player& player = entry.second;
        return entry.first == options_.player || !player.seat || is_overdue(player) ||
               (std::max(player.wants.frame, player.seat->since + 1) >
                    std::min(sealed_, player.seat->last) &&
                player.wants.hash > std::min(last, player.seat->last));
    });
}

std::string Lockstep::Session::message() const {
    Message message;
    message.sender = options_.player;
    message.origin = origin_;
    for (const auto& [number, player] : players_) {
        if (number != options_.player && player.seat) {
            NextNeeded wants{number, next_frame_of(player), player.next_hash};
            while (player.hashes.contains(wants.hash)) {
                ++wants.hash;
            }
            wants.hash = is_overdue(player) ? UINT64_MAX : wants.hash;
            message.wants.push_back(wants);
        }
    }
    const NextNeeded least = least_wanted();
    const auto& frames = players_.at(options_.player).frames;
    for (auto frame = frames.lower_bound(least.frame); frame != frames.end(); ++frame) {
        message.first_frame = message.frames.empty() ? frame->first : message.first_frame;
        message.frames.push_back(frame->second);
    }
    for (auto past = past_.lower_bound(least.hash); past != past_.end(); ++past) {
        message.first_hash = message.hashes.empty() ? past->first : message.first_hash;
        message.hashes.push_back(past->second.hash);
    }
    return codec_.encode(message);
}

void Lockstep::Session::check(const Message& message) const {
    const std::string sender = "player " + std::to_string(message.sender);
    if (message.origin != origin_) {
        throw Error{sender + " is in a session that started after tick " +
                    std::to_string(message.origin) + ", not " + std::to_string(origin_) +
                    ": all must start from one world"};
    }
    const std::uint64_t limit = confirmed_tick() + detail::max_lead;
    if (message.first_frame + message.frames.size() > limit ||
        message.first_hash + message.hashes.size() > limit) {
        throw Error{sender + " is over 100,000 ticks ahead: is its message from another session?"};
    }
    const auto known = players_.find(message.sender);
    for (std::size_t i = 0; known != players_.end() && i != message.frames.size(); ++i) {
        const std::uint64_t tick = message.first_frame + i;
        const auto earlier = known->second.frames.find(tick);
        const bool is_new = earlier == known->second.frames.end();
        if (is_new ? message.sender == options_.player && tick > sealed_
                   : !(earlier->second == message.frames[i])) {
            throw Error{sender + " has two inputs for tick " + std::to_string(tick) +
                        ": do two peers have its number?"};
        }
    }
}

void Lockstep::Session::receive(std::string_view bytes) {
    Message message = codec_.decode(bytes);
    check(message);
    if (message.sender == options_.player) {
        return;
    }
    Player& player = players_[message.sender];
    player.invitation.clear();
    for (const NextNeeded& wants : message.wants) {
        if (wants.player == options_.player) {
            player.wants.frame = std::max(player.wants.frame, wants.frame);
            player.wants.hash = std::max(player.wants.hash, wants.hash);
        }
    }
    for (std::size_t i = 0; i != message.frames.size(); ++i) {
        if (message.first_frame + i > confirmed_tick()) {
            player.frames.try_emplace(message.first_frame + i, std::move(message.frames[i]));
        }
    }
    for (std::size_t i = 0; i != message.hashes.size(); ++i) {
        if (message.first_hash + i >= player.next_hash && !(player.seat && is_gone(player))) {
            player.hashes.try_emplace(message.first_hash + i, message.hashes[i]);
        }
    }
    compare_hashes();
}

// Each peer's hashes are compared in tick order, so the first mismatch is where the desync began.
void Lockstep::Session::compare_hashes() {
    std::uint64_t unsettled = confirmed_tick() + 1;
    for (auto& [number, player] : players_) {
        if (number == options_.player || !player.seat || is_gone(player)) {
            continue;
        }
        for (; player.next_hash <= confirmed_tick() && player.hashes.contains(player.next_hash);
             ++player.next_hash) {
            const std::uint64_t tick = player.next_hash;
            const Desync found{tick, number, past_.at(tick).hash, player.hashes.at(tick)};
            if (found.own_hash != found.other_hash) {
                desync_ = desync_ && desync_->tick <= tick ? desync_ : found;
                break;
            }
        }
        player.hashes.erase(player.hashes.begin(), player.hashes.lower_bound(player.next_hash));
        unsettled = std::min(unsettled, player.next_hash);
    }
    if (unsettled > start_) {
        agreed_ = std::max(agreed_.value_or(0), unsettled - 1);
    }
    forget_settled();
}

void Lockstep::Session::forget_settled() {
    const NextNeeded least = least_wanted();
    for (auto& [number, player] : players_) {
        const std::uint64_t needed = number == options_.player ? least.frame : confirmed_tick() + 1;
        player.frames.erase(player.frames.begin(), player.frames.lower_bound(needed));
    }
    const std::uint64_t needed = std::min(least.hash, agreed_.value_or(0));
    past_.erase(past_.begin(), past_.lower_bound(needed));
}

}  // namespace takt
