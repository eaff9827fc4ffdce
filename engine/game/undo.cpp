// An action has revealed something if it would have looked different to anybody, had the secrets
// been others.

#include "game/moves.hpp"
#include "game/outsider.hpp"
#include "simulation/simulation_state.hpp"

namespace takt {

std::string detail::told_to(const Match& after, Entity viewer, const Played& played) {
    std::string told;
    if (viewer && played.actor == viewer) {
        told = "receipt " + to_string(played.code) + ' ' + played.reason + ' ' +
               after.event_json(viewer, {played.result, viewer}).value_or("null");
    }
    for (const Event& event : played.events) {
        if (const std::optional<std::string> json = after.event_json(viewer, event)) {
            told += (told.empty() ? "" : ", ") + event.value.info().name + ' ' + *json;
        }
    }
    return told;
}

std::string Match::undo(Entity player) {
    sim_.state().require_not_recording("undo an action");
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
    const Played played = real.act(player, move.action, move.elapsed);
    bool reveals = std::ranges::any_of(played.events, [](const Event& event) {
        return event.value.try_as<Revealed>() != nullptr;
    });
    std::vector<Entity> viewers = earlier.players();
    viewers.emplace_back();
    const std::uint64_t guesses = sim_.state().plan->settings.game.secrets.empty() ? 0 : 16;
    for (std::uint64_t seed = 0; seed != guesses && !reveals; ++seed) {
        for (const Entity viewer : viewers) {
            Match other = earlier.guess(viewer, seed);
            const Played instead = other.act(player, move.action, move.elapsed);
            reveals =
                reveals || other.view_json(viewer) != real.view_json(viewer) ||
                detail::told_to(other, viewer, instead) != detail::told_to(real, viewer, played);
        }
    }
    if (reveals) {
        return "the action revealed a secret";
    }
    sim_.restore(move.before);
    moves_.pop_back();
    return {};
}

}  // namespace takt
