#include "lockstep/rerun.hpp"

#include "transaction/handles.hpp"

namespace takt::detail {
namespace {

bool names_any(const InputQueue& inputs, Cohort& born) {
    const auto is_older = [&](Entity entity) { return born.sighting_of(entity) == nullptr; };
    return !born.sightings().empty() && std::ranges::any_of(inputs, [&](const Input& input) {
        const TypeInfo& type = info_of(input.action);
        return type.has_entity && !edit_handles(type, Value{input.action}.edit().data(), is_older);
    });
}

}  // namespace

// A late action goes behind the others, so an action's position in its tick never changes.
Cohort take_births(SimulationState& state, const TickReport& report) {
    return Cohort::of_tick(std::exchange(state.births, {}), report,
                           [](std::size_t position) { return position; });
}

Rerun::Rerun(Simulation& sim) : sim_{sim}, state_{state_of(sim)} {
    state_.notes_births = true;
    state_.births.clear();
}

std::vector<PastEdit> Rerun::redo_all(std::vector<PastEdit>& edits) {
    std::vector<PastEdit> redone;
    for (PastEdit& past : edits) {
        HostEdit edit = renaming.renamed(past.edit);
        rejected += redo(sim_, edit) ? 0U : 1U;
        redone.push_back({std::move(edit), Cohort::of_edit(std::exchange(state_.births, {}))});
        renaming.follow(past.born, redone.back().born);
    }
    return redone;
}

const TickReport& Rerun::tick(PastTick& past, const InputQueue& late, PastTick& now) {
    now.edits = redo_all(past.edits);
    now.elapsed = past.elapsed;
    // A late action may name what its own tick spawned. A trial tells which entity that is now.
    if (names_any(past.actions, past.born) || names_any(late, past.born)) {
        Simulation trial = sim_.fork();
        SimulationState& tried = state_of(trial);
        tried.options = SimulationState::for_rerun(tried.options);
        tried.notes_births = true;
        tried.queue = actions_of(past, late);
        Cohort born = take_births(tried, trial.tick(past.elapsed));
        renaming.follow(past.born, born);
    }
    state_.queue = now.actions = actions_of(past, late);
    const TickReport& report = sim_.tick(past.elapsed);
    now.born = take_births(state_, report);
    renaming.follow(past.born, now.born);
    return report;
}

InputQueue Rerun::actions_of(const PastTick& past, const InputQueue& late) const {
    InputQueue actions = renaming.renamed(past.actions);
    for (const Input& input : late) {
        renaming.add_to(actions, input);
    }
    return actions;
}

}  // namespace takt::detail
