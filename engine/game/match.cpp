#include <takt/match.hpp>

#include "base/numeric/draws.hpp"
#include "game/moves.hpp"
#include "game/recent.hpp"
#include "game/secrets.hpp"
#include "game/trial_simulation.hpp"
#include "simulation/simulation_state.hpp"

namespace takt {
namespace {

const detail::GameRules& game_of(const Simulation& sim) {
    return detail::state_of(sim).plan->settings.game;
}

}  // namespace

Match::Match(Simulation sim) : sim_{std::move(sim)} {
    detail::SimulationState& state = detail::state_of(sim_);
    state.options.threads = 1;  // Random draws are counted per thread.
    if (!state.trial_simulation) {
        state.trial_simulation = std::make_shared<detail::TrialSimulation>();
    }
    if (!state.queue.empty()) {
        sim_.tick(Duration::zero());
    }
}

std::vector<Entity> Match::players() const {
    return players_in(*detail::state_of(sim_).plan, world());
}

std::vector<Entity> Match::to_act() const {
    return is_over()              ? std::vector<Entity>{}
           : game_of(sim_).to_act ? game_of(sim_).to_act(world())
                                  : players();
}

bool Match::has_players() const {
    return static_cast<bool>(game_of(sim_).players);
}

bool Match::has_secrets() const {
    return !game_of(sim_).secrets.empty();
}

bool Match::has_secret_replay() const {
    return game_of(sim_).has_secret_replay;
}

bool Match::is_over() const {
    const auto& model = detail::state_of(sim_).plan->settings.persistence.model;
    return (game_of(sim_).is_over && game_of(sim_).is_over(world())) ||
           (model && model->has_ended(world()));
}

double Match::score(Entity player) const {
    return game_of(sim_).score ? game_of(sim_).score(world(), player) : 0;
}

std::optional<Duration> Match::time_left() const {
    const auto due = game_of(sim_).next_deadline && !is_over()
                         ? game_of(sim_).next_deadline(world())
                         : std::nullopt;
    return due ? std::optional{std::max(*due, world().total_elapsed()) - world().total_elapsed()}
               : due;
}

PlayResult Match::dry_run(Entity player, ValueView action) const {
    Match trial{detail::quiet_fork(sim_)};
    return trial.act(player, action);
}

PlayResult Match::act(Entity player, ValueView action, Duration elapsed) {
    detail::SimulationState& state = detail::state_of(sim_);
    if (state.inbox.has_any()) {
        state.apply_reloads();
        moves_.clear();
    }
    state.require_translated(detail::info_of(action));
    if (is_over()) {
        PlayResult played;
        played.code = Code::refused;
        played.reason = "the game is over";
        played.actor = player;
        return played;
    }
    // Try the action on a fork first, so that no tick observer sees a tick that is then undone.
    if (state.is_observed()) {
        Simulation trial = detail::quiet_fork(sim_);
        if (PlayResult tried = detail::attempt(trial, player, action, elapsed); !tried.ticked) {
            return tried;
        }
    }
    const World before = world();
    const std::uint64_t drawn = detail::blocks_drawn();
    PlayResult played = detail::attempt(sim_, player, action, elapsed);
    if (played.ticked) {
        constexpr std::size_t most_undone = 100;
        const bool follows = !moves_.empty() && moves_.back().player == player &&
                             moves_.back().tick == before.tick();
        moves_.erase(moves_.begin(), !follows
                                         ? moves_.end()
                                         : moves_.begin() + (moves_.size() == most_undone ? 1 : 0));
        moves_.push_back({before, player, Value{action}, elapsed, detail::blocks_drawn() != drawn,
                          world().tick(), recent_});
        note_recent(played.accepted ? action : ValueView{}, played.events);
    }
    return played;
}

PlayResult Match::wait(Duration elapsed) {
    PlayResult played;
    played.accepted = played.ticked = true;
    // If a deadline is still due after its tick, skip past it rather than loop forever.
    bool stood_still = false;
    do {
        const Duration next = std::min(elapsed, time_left().value_or(elapsed));
        const Duration step = next == Duration::zero() && stood_still ? elapsed : next;
        stood_still = step == Duration::zero();
        const TickReport& report = sim_.tick(step);
        played.events.insert(played.events.end(), report.events.begin(), report.events.end());
        played.failures.insert(played.failures.end(), report.failures.begin(),
                               report.failures.end());
        elapsed -= step;
    } while (elapsed > Duration::zero());
    note_recent({}, played.events);
    return played;
}

void Match::note_recent(ValueView action, std::span<const Event> events) {
    detail::note_recent(recent_, *detail::state_of(sim_).plan, action, events);
}

std::vector<Value> Match::legal_actions(Entity player) const {
    if (is_over()) {
        return {};
    }
    const detail::SimulationState& state = detail::state_of(sim_);
    const detail::Plan& plan = *state.plan;
    std::vector<Value> legal =
        options_in(plan, detail::Viewpoint{plan, world(), player}.masked(), player);
    std::optional<detail::TrialSimulation::Lease> trial;
    std::erase_if(legal, [&](const Value& action) {
        state.require_translated(detail::info_of(action));
        if (is_listed_exactly(plan, detail::info_of(action))) {
            return false;
        }
        return !(trial ? *trial : trial.emplace(state)).would_accept({player, action});
    });
    return legal;
}

std::size_t Match::play_out(Rng& rng, std::size_t most) {
    const auto play_any = [&](Entity player) {
        std::vector<Value> options = options_in(*detail::state_of(sim_).plan, world(), player);
        for (; !options.empty(); options.pop_back()) {
            Value& picked = options[rng.uniform(0U, options.size() - 1)];
            if (detail::play_if_legal(sim_, player, picked)) {
                return true;
            }
            picked = std::move(options.back());
        }
        return false;
    };
    moves_.clear();
    recent_.clear();
    std::size_t played = 0;
    while (played != most && std::ranges::any_of(to_act(), play_any)) {
        ++played;
    }
    return played;
}

Match Match::fork() const {
    Match copy{sim_.fork()};
    copy.recent_ = recent_;
    return copy;
}

World Match::view_world(Entity viewer) const {
    return detail::Viewpoint{*detail::state_of(sim_).plan, world(), viewer}.masked();
}

Match Match::view(Entity viewer) const {
    const detail::SimulationState& state = detail::state_of(sim_);
    Simulation seen =
        detail::SimulationState::make_quiet(state.plan, view_world(viewer), state.options);
    seen.disable_agents();
    return Match{std::move(seen)};
}

Match Match::guess(Entity viewer, Seed seed) const {
    Match guessed{view(viewer).sim_.fork(seed)};
    for (const auto& fill : game_of(sim_).guesses) {
        fill(guessed.sim_, viewer);
    }
    return guessed;
}

std::string Match::view_json(Entity viewer) const {
    return detail::Viewpoint{*detail::state_of(sim_).plan, world(), viewer}.json();
}

std::optional<std::string> Match::event_json(Entity viewer, const Event& event) const {
    return event.value
               ? detail::Viewpoint{*detail::state_of(sim_).plan, world(), viewer}.json(event)
               : "null";
}

}  // namespace takt
