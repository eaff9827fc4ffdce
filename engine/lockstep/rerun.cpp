#include "lockstep/rerun.hpp"

#include "transaction/handles.hpp"

namespace takt::detail {
namespace {

bool names_any(const InputQueue& inputs, BirthIndex& born) {
    const auto is_older = [&](Entity entity) { return born.ranked_birth_of(entity) == nullptr; };
    return !born.ranked_births().empty() && std::ranges::any_of(inputs, [&](const Input& input) {
        const TypeInfo& type = info_of(input.action);
        return type.has_entity && !edit_handles(type, Value{input.action}.edit().data(), is_older);
    });
}

}  // namespace

// Late actions are appended, so an action's position in its tick is a stable id.
BirthIndex take_births(SimulationState& state, const TickReport& report) {
    return BirthIndex::of_tick(std::exchange(state.births, {}), report,
                               [](std::size_t position) { return position; });
}

Rerun::Rerun(Simulation& sim) : sim_{sim}, state_{state_of(sim)} {
    state_.records_births = true;
    state_.births.clear();
}

std::vector<PastEdit> Rerun::redo_all(std::vector<PastEdit>& edits) {
    std::vector<PastEdit> redone;
    for (PastEdit& past : edits) {
        HostEdit edit = handle_map.renamed(past.edit);
        rejected += redo(sim_, edit) ? 0U : 1U;
        redone.push_back({std::move(edit), BirthIndex::of_edit(std::exchange(state_.births, {}))});
        handle_map.follow(past.born, redone.back().born);
    }
    return redone;
}

const TickReport& Rerun::tick(PastTick& past, const InputQueue& late, PastTick& now) {
    now.edits = redo_all(past.edits);
    now.elapsed = past.elapsed;
    // A late action may refer to an entity spawned in its own tick. A trial run finds the new id.
    if (names_any(past.actions, past.born) || names_any(late, past.born)) {
        Simulation trial = sim_.fork();
        SimulationState& tried = state_of(trial);
        tried.options = SimulationState::for_rerun(tried.options);
        tried.records_births = true;
        tried.queue = actions_of(past, late);
        BirthIndex born = take_births(tried, trial.tick(past.elapsed));
        handle_map.follow(past.born, born);
    }
    state_.queue = now.actions = actions_of(past, late);
    const TickReport& report = sim_.tick(past.elapsed);
    now.born = take_births(state_, report);
    handle_map.follow(past.born, now.born);
    return report;
}

InputQueue Rerun::actions_of(const PastTick& past, const InputQueue& late) const {
    InputQueue actions = handle_map.renamed(past.actions);
    for (const Input& input : late) {
        handle_map.add_to(actions, input);
    }
    return actions;
}

}  // namespace takt::detail
