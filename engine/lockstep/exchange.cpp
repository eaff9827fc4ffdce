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
    return next > player.seat->last ? player.seat->last + 1 : next;
}

/// Returns the earliest local frame and hash that some peer may still need. A player admitted in a
/// tick that is not yet confirmed here will need everything after that tick.
NextNeeded Lockstep::Session::least_wanted() const {
    NextNeeded least{options_.player, confirmed_tick() + 1, confirmed_tick() + 1};
    for (const auto& [number, player] : players_) {
        if (number == options_.player || !player.seat || is_out(player)) {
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
        return entry.first == options_.player || !player.seat || is_out(player) ||
               (std::max(player.wants.frame, player.seat->since + 1) >
                    std::min(sealed_, player.seat->last) &&
                player.wants.hash > std::min(last, player.seat->last));
    });
}

detail::InputRun Lockstep::Session::inputs_from(std::uint32_t number, std::uint64_t first) const {
    detail::InputRun run{number};
    const auto& frames = players_.at(number).frames;
    for (auto frame = frames.lower_bound(first); frame != frames.end(); ++frame) {
        run.first_frame = run.frames.empty() ? frame->first : run.first_frame;
        run.frames.push_back(frame->second);
    }
    return run;
}

std::string Lockstep::Session::message() const {
    sequence_ += std::exchange(has_news_, false) ? 1U : 0U;
    Message message;
    message.sender = options_.player;
    message.origin = origin_;
    message.timing = {sequence_, detail::PeerTiming::stamp_of(now_), world().tick()};
    message.confirmed = confirmed_tick();
    message.dropped = dropped_;
    for (const auto& [number, player] : players_) {
        if (number != options_.player && player.seat) {
            NextNeeded wants{number, next_frame_of(player), player.next_hash,
                             player.is_dropped ? 0 : player.timing.echo(now_)};
            while (player.hashes.contains(wants.hash)) {
                ++wants.hash;
            }
            wants.hash = is_out(player) ? UINT64_MAX : wants.hash;
            message.wants.push_back(wants);
        }
    }
    const NextNeeded least = least_wanted();
    message.runs = inputs_to_pass_on();
    message.runs.push_back(inputs_from(options_.player, least.frame));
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
    const auto is_beyond = [&](const detail::InputRun& run) {
        return run.first_frame + run.frames.size() > limit;
    };
    if (std::ranges::any_of(message.runs, is_beyond) ||
        message.first_hash + message.hashes.size() > limit) {
        throw Error{sender + " is over 100,000 ticks ahead: is its message from another session?"};
    }
    for (const auto& [number, first_frame, frames] : message.runs) {
        const auto known = players_.find(number);
        for (std::size_t i = 0; known != players_.end() && i != frames.size(); ++i) {
            const std::uint64_t tick = first_frame + i;
            const auto earlier = known->second.frames.find(tick);
            const bool is_new = earlier == known->second.frames.end();
            if (is_new ? number == options_.player && tick > sealed_
                       : !(earlier->second == frames[i])) {
                throw Error{"player " + std::to_string(number) + " has two inputs for tick " +
                            std::to_string(tick) + ": do two peers have its number?"};
            }
        }
    }
}

std::vector<SpectatorMessage> Lockstep::Session::spectator_messages() const {
    std::vector<SpectatorMessage> messages;
    for (detail::SpectatorFeed& feed :
         is_dropped_ ? std::vector<detail::SpectatorFeed>{} : spectators_.feeds(confirmed_tick())) {
        feed.sender = options_.player;
        messages.push_back({feed.spectator, codec_.encode(feed)});
    }
    return messages;
}

void Lockstep::Session::receive(std::string_view bytes) {
    detail::Transmission heard = codec_.decode(bytes);
    if (const auto* request = std::get_if<detail::SpectatorRequest>(&heard);
        request != nullptr && request->host == options_.player) {
        spectators_.hear(*request, confirmed_, clock());
    }
    Message* const message = std::get_if<Message>(&heard);
    if (message == nullptr || is_dropped_) {
        return;
    }
    // However long it has been away, a peer must learn that it was dropped.
    const bool is_from_dropped = std::ranges::binary_search(dropped_, message->sender);
    const bool drops_this_peer = std::ranges::binary_search(message->dropped, options_.player);
    if (is_from_dropped || drops_this_peer) {
        message->runs.clear();
        message->hashes.clear();
        message->first_hash = 0;
    }
    check(*message);
    // Until it has confirmed a tick, a peer lists just the other players that it started with.
    if (const std::size_t players = message->wants.size() + 1;
        start_ == origin_ && message->confirmed == origin_ && players != options_.players) {
        throw Error{"player " + std::to_string(message->sender) + " started with " +
                    std::to_string(players) + " players, and this peer with " +
                    std::to_string(options_.players) +
                    ": give all the same number, or join with an invitation"};
    }
    if (is_from_dropped) {
        hear_from_dropped(*message);
    } else if (message->sender != options_.player) {
        take(*message);
    }
}

void Lockstep::Session::take(Message& message) {
    Player& player = players_[message.sender];
    player.invitation.clear();
    std::uint64_t echo = 0;
    for (const NextNeeded& wants : message.wants) {
        if (wants.player == options_.player &&
            !std::ranges::binary_search(message.dropped, options_.player)) {
            player.wants.frame = std::max(player.wants.frame, wants.frame);
            player.wants.hash = std::max(player.wants.hash, wants.hash);
            echo = wants.echo;
        }
    }
    if (const Duration now = clock(); player.timing.hear(message.timing, echo, now)) {
        note_time(now);
    }
    player.confirmed = std::max(player.confirmed, message.confirmed);
    hear_of_drops(message, player);
    for (detail::InputRun& run : message.runs) {
        if (run.player != message.sender) {
            takes_part(player) ? take_passed_on(run) : void();
            continue;
        }
        for (std::size_t i = 0; i != run.frames.size(); ++i) {
            if (run.first_frame + i > confirmed_tick()) {
                player.frames.try_emplace(run.first_frame + i, std::move(run.frames[i]));
            }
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

// Another player's inputs are kept until all have them, in case they have to be passed on.
void Lockstep::Session::forget_settled() {
    const NextNeeded least = least_wanted();
    std::uint64_t known_to_all = confirmed_tick();
    for (const auto& [number, player] : players_) {
        if (number != options_.player && player.seat && !is_out(player) &&
            player.confirmed < player.seat->last) {
            known_to_all = std::min(known_to_all, std::max(player.confirmed, player.seat->since));
        }
    }
    for (auto& [number, player] : players_) {
        const std::uint64_t needed = number == options_.player ? least.frame : known_to_all + 1;
        player.frames.erase(player.frames.begin(), player.frames.lower_bound(needed));
    }
    const std::uint64_t needed = std::min(least.hash, agreed_.value_or(0));
    past_.erase(past_.begin(), past_.lower_bound(needed));
}

}  // namespace takt
