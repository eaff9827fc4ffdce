#include "explorer/live_controls.hpp"

#include "experiment/settings.hpp"
#include "input/explaining.hpp"
#include "input/json_action.hpp"
#include "input/names.hpp"
#include "input/place.hpp"

namespace takt::frontend {
namespace {

void set_parameters(Simulation& sim, const std::vector<Setting>& settings) {
    const std::shared_ptr<const Model> model = sim.model();
    Value parameters = model->parameters_in(sim.world());
    for (const auto& [name, text] : settings) {
        parameters.edit()[name].assign(parse_parameter(*model, "parameter", name, text));
    }
    settings.empty() ? void() : model->change_parameters(sim, parameters);
}

/// Returns the action in words.
std::string submit_to(Simulation& sim, const LiveControls::Action& action) {
    const auto entity = [&](const std::string& name) {
        return name.starts_with('#') ? entity_called(sim.world(), name)
                                     : entity_or_spawn(sim, name);
    };
    const Entity actor = action.actor.empty() ? Entity{} : entity(action.actor);
    const Value value =
        read_action(action_called(sim.rules().actions(), action.type), action.fields, entity);
    sim.submit(actor, value);
    return (actor ? label_in(sim.world(), actor) + ": " : "") + spelled_out(sim.world(), value);
}

}  // namespace

void LiveControls::queue(const std::vector<Setting>& settings) {
    Simulation trial = preview();
    set_parameters(trial, settings);
    for (const Setting& setting : settings) {
        settings_.push_back(setting);
        queued_.push_back(setting.name + " = " + setting.value);
    }
}

void LiveControls::queue(Action action) {
    Simulation trial = preview();
    queued_.push_back(submit_to(trial, action));
    actions_.push_back(std::move(action));
}

void LiveControls::clear_queue() {
    settings_.clear();
    actions_.clear();
    queued_.clear();
}

Simulation LiveControls::preview() {
    Simulation trial = recording_.sim().fork();
    apply_changes(trial);
    return trial;
}

void LiveControls::apply_changes(Simulation& sim) const {
    if (script_) {
        if (const ReloadReport report = sim.reload_now(*script_); !report.applied) {
            throw Error{"the script cannot be reloaded into this run: " + report.error};
        }
    }
    set_parameters(sim, settings_);
}

bool LiveControls::has_ended() {
    return recording_.sim().model()->has_ended(recording_.sim().world());
}

void LiveControls::step() {
    const auto start_tick = [&](Simulation& sim) {
        apply_changes(sim);
        for (const Action& action : actions_) {
            submit_to(sim, action);
        }
    };
    const auto forget = [&] {
        clear_queue();
        script_.reset();
    };
    try {
        if (script_ || !queued_.empty()) {
            Simulation trial = recording_.sim().fork();
            start_tick(trial);
            start_tick(recording_.sim());
        }
    } catch (const Error&) {
        forget();
        throw;
    }
    forget();
    recording_.sim().tick();
}

}  // namespace takt::frontend
