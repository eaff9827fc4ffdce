#include "persistence/catalog.hpp"
#include "simulation/reload/reload.hpp"
#include "simulation/replay/replay_reader.hpp"
#include "simulation/simulation_state.hpp"
#include "tick/log.hpp"

#include <takt/text.hpp>

namespace takt {
namespace detail {
namespace {

/// Runs from a keyframe up to `tick`. Throws `Error` if a tick's hash differs from the replay's.
World play_until(ReplayReader& reader, std::uint64_t tick, const World& keyframe,
                 const SimulationState& rules, const std::string& name) {
    Simulation sim = SimulationState::make_quiet(reader.plan(), keyframe, rules.options);
    while (reader.tick() != tick) {
        const Section section = reader.next();
        if (section == Section::end) {
            break;
        }
        reader.play(sim);
        if (section == Section::tick && sim.hash() != reader.hash()) {
            throw Error{name + ": tick " + std::to_string(reader.tick()) +
                        " comes out differently with these rules: verify the replay to see why"};
        }
    }
    return sim.world();
}

}  // namespace

LoadedWorld state_at(const Archive& archive, std::optional<std::uint64_t> tick,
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
    ReplayReader reader{index, keyframe, catalog ? &*catalog : nullptr};
    LoadedWorld saved = reader.world();
    if (!archive.is_replay()) {
        reader.next();
        saved.queue = std::move(reader.inputs().actions);
    } else if (keyframe.tick != wanted) {
        saved.world = play_until(reader, wanted, saved.world, *rules, archive.name());
        saved.hash = reader.hash();
        saved.plan = reader.plan();
        saved.readers.merge(readers_of(*saved.plan));
    }
    return saved;
}

void require_same_model(const Archive& archive, const Plan& plan) {
    const std::string model = plan.settings.persistence.model_name();
    if (!model.empty() && !archive.model().empty() && model != archive.model()) {
        throw Error{archive.name() + " is of model " + in_quotes(archive.model()) + ", not " +
                    in_quotes(model)};
    }
}

}  // namespace detail

void Simulation::load(const Archive& archive, std::optional<std::uint64_t> tick) {
    State& self = state_to_replace();
    self.require_not_recording("load");
    detail::LoadedWorld saved = detail::state_at(archive, tick, &self);
    if (self.plan->settings.persistence.sources.reloads == 0) {
        self.take_plan(saved.plan);
    } else if (saved.plan != self.plan) {
        carry_over(saved.world, saved.queue, *saved.plan, self.plan, detail::NewDefaults::ignore);
    }
    self.jump_to(saved.world, std::move(saved.queue));
}

}  // namespace takt
