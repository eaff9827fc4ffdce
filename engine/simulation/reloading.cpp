#include "simulation/reloading.hpp"

#include "persistence/catalog.hpp"
#include "simulation/simulation_state.hpp"
#include "tick/log.hpp"

#include <takt/model.hpp>
#include <takt/platform.hpp>
#include <takt/text.hpp>

#include <filesystem>

namespace takt {
namespace detail {
namespace {

struct Carried {
    World world;
    InputQueue queue;
    std::vector<std::string> migrated{};
};

Carried carried(const SimulationState& state, const std::shared_ptr<const Plan>& plan) {
    Carried result{state.world, state.queue};
    result.migrated = carry_over(result.world, result.queue, *state.plan, plan);
    return result;
}

void put_in_force(SimulationState& state, const std::shared_ptr<const Plan>& plan,
                  Carried& carried) {
    state.take_plan(plan);
    state.go_back_to(carried.world);
    state.queue = std::move(carried.queue);
    state.tell({.rules = plan});
}

}  // namespace

ReloadReport reload_now(SimulationState& state, const ReloadRequest& request,
                        const std::function<void(const Simulation&)>& vet) {
    ReloadReport result;
    std::shared_ptr<const Plan> plan;
    Carried next;
    state.condition = SimulationState::Condition::running;
    try {
        if (request.define && state.recorder) {
            throw Error{
                "a replay cannot hold definitions in C++: stop recording, or reload a script"};
        }
        plan = revise(*state.plan, request, result);
        next = carried(state, plan);
        if (vet) {
            vet(SimulationState::make_quiet(plan, next.world, state.options));
        }
        result.migrated = next.migrated;
        result.applied = true;
    } catch (...) {
        state.condition = SimulationState::Condition::idle;
        result = {result.name, false, exception_text()};
    }
    state.condition = SimulationState::Condition::idle;
    log_reload(state.options, result);
    if (result.applied) {
        log_warnings(state.options, plan->warnings);
        put_in_force(state, plan, next);
    }
    return result;
}

void switch_rules(SimulationState& state, const std::shared_ptr<const Plan>& plan) {
    Carried next = carried(state, plan);
    put_in_force(state, plan, next);
}

}  // namespace detail

ReloadRequest ReloadRequest::of_file(const std::string& path) {
    return {
        .file = {{}, platform::File::open_to_read(path).read_all()},
        .path =
            std::filesystem::absolute(platform::path_of(path)).lexically_normal().generic_string()};
}

ReloadReport Simulation::reload_now(const ReloadRequest& request,
                                    const std::function<void(const Simulation&)>& check) {
    return detail::reload_now(state(), request, check);
}

Model Model::reloaded(const ReloadRequest& request) const {
    ReloadReport unused;
    return *revise(*detail::plan_of(rules()), request, unused)->settings.persistence.model;
}

Model Model::with_sources(const ScriptSources& sources) const {
    return *rules_as_saved(detail::plan_of(rules()), sources)->settings.persistence.model;
}

void Simulation::reload_file(const std::string& path) {
    state_from_any_thread().inbox.add(ReloadRequest::of_file(path));
}

void Simulation::reload_string(std::string source, std::string name) {
    state_from_any_thread().inbox.add({.file = {std::move(name), std::move(source)}});
}

void Simulation::reload(std::function<void(Schedule&)> define) {
    if (!define) {
        throw Error{"reload needs a function"};
    }
    state_from_any_thread().inbox.add({.define = std::move(define)});
}

Schedule Simulation::rules() const {
    Schedule schedule;
    detail::book_of(schedule).assign(state().plan);
    return schedule;
}

std::shared_ptr<const Model> Simulation::model() const {
    return state().plan->settings.persistence.model;
}

Type Simulation::find_type(const std::string& name) const {
    return detail::Catalog{state().plan, *detail::storage_of(world())}.search(name);
}

std::vector<PlannedSystem> Simulation::systems() const {
    return rules().outline().systems;
}

std::optional<SystemId> Simulation::id_for(std::string_view system) const {
    const detail::Plan& plan = *state().plan;
    const auto found = std::ranges::find(plan.rules, system, &detail::Rule::name);
    if (found == plan.rules.end() || !is_system(*found)) {
        return std::nullopt;
    }
    return lasting_id(plan.settings, *found);
}

}  // namespace takt
