// Returns why the last move cannot be undone, or null. A move has revealed a secret if any viewer
// would have observed something different, had the secrets been different.

#include "game/moves.hpp"
#include "game/observation.hpp"
#include "simulation/simulation_state.hpp"

namespace takt {

const char* Match::why_cannot_undo(Entity player) const {
    if (moves_.empty() || moves_.back().tick != world().tick()) {
        return moves_.empty() ? "there is no action to undo" : "time has passed since";
    }
    const Move& move = moves_.back();
    if (move.player != player) {
        return "another player has acted since";
    }
    if (move.drew) {
        return "the action drew a random number";
    }

    Match earlier{detail::quiet_fork(sim_)};
    earlier.sim_.restore(move.before);
    Match real = earlier.fork();
    const PlayResult played = real.act(player, move.action, move.elapsed);
    detail::Audience audience;
    audience.add(*detail::state_of(sim_).plan, played.events);
    bool reveals = audience.is_any();
    std::vector<Entity> viewers = earlier.players();
    viewers.emplace_back();
    const std::uint64_t guesses =
        detail::state_of(sim_).plan->settings.game.secrets.empty() ? 0 : 16;
    for (std::uint64_t seed = 0; seed != guesses && !reveals; ++seed) {
        for (const Entity viewer : viewers) {
            Match other = earlier.guess(viewer, seed);
            const PlayResult instead = other.act(player, move.action, move.elapsed);
            reveals = reveals || other.view_json(viewer) != real.view_json(viewer) ||
                      detail::observations_of(other, viewer, instead) !=
                          detail::observations_of(real, viewer, played);
        }
    }
    return reveals ? "the action revealed a secret" : nullptr;
}

Receipt Match::undo(Entity player) {
    detail::state_of(sim_).require_not_recording("undo an action");
    Receipt receipt;
    receipt.actor = player;
    if (const char* reason = why_cannot_undo(player)) {
        receipt.code = Code::refused;
        receipt.reason = reason;
        return receipt;
    }
    sim_.restore(moves_.back().before);
    recent_ = std::move(moves_.back().recent);
    moves_.pop_back();
    receipt.accepted = true;
    return receipt;
}

}  // namespace takt
