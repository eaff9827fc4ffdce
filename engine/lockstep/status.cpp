// What a session says about its players.

#include "lockstep/session.hpp"
#include "simulation/simulation_state.hpp"

namespace takt {

std::vector<std::uint32_t> Lockstep::Session::players() const {
    std::vector<std::uint32_t> present;
    for (const auto& [number, player] : players_) {
        takes_part(player) ? present.push_back(number) : void();
    }
    return present;
}

std::vector<PeerStatus> Lockstep::Session::peers() const {
    const Duration now = clock();
    const Duration step = detail::state_of(confirmed_).plan->settings.step;
    std::vector<PeerStatus> all;
    for (const auto& [number, player] : players_) {
        if (const detail::PeerTiming& timing = player.timing;
            number != options_.player && takes_part(player)) {
            all.push_back({number, timing.round_trip(),
                           now - std::max(timing.heard_at(), player.seated_at), timing.loss(),
                           timing.ticks_ahead(world().tick(), step), player.refused});
        }
    }
    return all;
}

// Less than two ticks may be noise. A player who is still catching up is not waited for, and nor is
// one who has gone silent: prediction's limit stops this peer soon enough.
std::uint32_t Lockstep::Session::ticks_to_wait() const {
    const Duration step = detail::state_of(confirmed_).plan->settings.step;
    double ahead = 0;
    for (const PeerStatus& peer : peers()) {
        if (plays(players_.at(peer.player), world().tick()) && peer.silence < 30 * step) {
            ahead = std::max(ahead, peer.ticks_ahead);
        }
    }
    return ahead < 2 ? 0 : static_cast<std::uint32_t>(std::min(ahead, double{detail::max_lead}));
}

std::vector<std::uint32_t> Lockstep::Session::waiting_for() const {
    const std::uint64_t next = confirmed_tick() + 1;
    std::vector<std::uint32_t> late;
    for (const auto& [number, player] : players_) {
        if (number != options_.player && !player.is_dropped &&
            ((plays(player, next) && !player.frames.contains(next)) || owes_report(player))) {
            late.push_back(number);
        }
    }
    return late;
}

}  // namespace takt
