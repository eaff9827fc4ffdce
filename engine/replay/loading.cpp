#include "format/catalog.hpp"
#include "reload/reload.hpp"
#include "replay/player.hpp"
#include "schedule/log.hpp"
#include "simulation/simulation_state.hpp"
#include "text/words.hpp"

namespace takt {
namespace detail {
namespace {

/// Runs on from a keyframe, and stops rather than give a world that the replay did not have.
World play_until(Player& player, std::uint64_t tick, const World& keyframe,
                 const SimulationState& rules, const std::string& name) {
    Simulation sim =
        SimulationState::make(player.plan(), keyframe, SimulationState::for_rerun(rules.options));
    while (player.tick() != tick) {
        const Section section = player.next();
        if (section == Section::end) {
            break;
        }
        player.play(sim);
        if (section == Section::tick && sim.hash() != player.hash()) {
            throw Error{name + ": tick " + std::to_string(player.tick()) +
                        " comes out differently with these rules: verify the replay to see why"};
        }
    }
    return sim.world();
}

}  // namespace

Saved state_at(const Archive& archive, std::optional<std::uint64_t> tick,
               const SimulationState* rules) {
    const ArchiveIndex& index = index_of(archive);
    const ArchiveIndex::Keyframe& keyframe = index.keyframe_for(tick);
    const std::uint64_t wanted = tick.value_or(index.last_tick);
    if (rules == nullptr && keyframe.tick != wanted) {
        throw Error{archive.name() + " has no keyframe at tick " + std::to_string(wanted) +
                    ", so it takes its model to get there: the last before it is at tick " +
                    std::to_string(keyframe.tick)};
    }
    std::optional<Catalog> catalog;
    if (rules != nullptr) {
        require_same_model(archive, *rules->plan);
        catalog.emplace(rules->plan, *storage_of(rules->world));
    }
    Player player{index, keyframe, catalog ? &*catalog : nullptr};
    Saved saved = player.world();
    if (!archive.is_replay()) {
        player.next();
        saved.queue = std::move(player.inputs().actions);
    } else if (keyframe.tick != wanted) {
        saved.world = play_until(player, wanted, saved.world, *rules, archive.name());
        saved.hash = player.hash();
        saved.plan = player.plan();
        saved.readers.merge(readers_of(*saved.plan));
    }
    return saved;
}

void require_same_model(const Archive& archive, const Plan& plan) {
    const std::string model = plan.settings.storage.model_name();
    if (!model.empty() && !archive.model().empty() && model != archive.model()) {
        throw Error{archive.name() + " is of model " + in_quotes(archive.model()) + ", not " +
                    in_quotes(model)};
    }
}

}  // namespace detail

void Simulation::load(const Archive& archive, std::optional<std::uint64_t> tick) {
    State& self = state_to_replace();
    self.require_not_recording("load");
    detail::Saved saved = detail::state_at(archive, tick, &self);
    if (self.plan->settings.storage.sources.reloads == 0) {
        self.take_plan(saved.plan);
    } else if (saved.plan != self.plan) {
        carry_over(saved.world, saved.queue, *saved.plan, self.plan, detail::NewDefaults::ignore);
    }
    self.jump_to(saved.world, std::move(saved.queue));
}

}  // namespace takt
