// Runs a model live: steps, parameters, actions, branches and saving.

#include "explorer/documents.hpp"
#include "input/explaining.hpp"
#include "input/json_parser.hpp"

namespace takt::frontend {
namespace {

LiveControls& live_run_in(const Question& question) {
    std::optional<LiveControls>& live = question.run().live;
    return live ? *live : throw Error{"a replay cannot be changed: branch from it"};
}

std::vector<Setting> settings_in(const UntypedValue& body) {
    const UntypedValue& given = body["parameters"];
    std::vector<Setting> settings;
    for (const std::string& name : given.keys) {
        settings.push_back({name, given.text_at(name)});
    }
    return settings;
}

}  // namespace

JsonObject show_controls(const Question& question) {
    ExploredRun& run = question.run();
    const Simulation sim = run.live && question.tick() == run.last_tick()
                               ? run.live->preview()
                               : run.at(question.tick()).sim().fork();
    const Model& model = *sim.model();
    const Value parameters = model.parameters_in(sim.world());
    JsonObject object;
    object.add("seed", std::to_string(sim.world().seed().low));
    object.add_list("parameters", parameters ? parameters.type().fields() : std::vector<Field>{},
                    [&](const Field& field) {
                        return field_document(field)
                            .add("value", to_string(parameters[field.name]))
                            .add("help", model.help_of(field.name))
                            .add("needs_restart", model.read_of(field.name) == Read::at_start);
                    });
    return object.add_list("actions", sim.rules().actions(), [](const Type& action) {
        return JsonObject{}
            .add("name", action.name())
            .add_list("fields", action.fields(), field_document);
    });
}

// Parameters that wait for the next tick are saved too, as the replay's last edits.
Reply send_saved_run(const Question& question) {
    ExploredRun& run = question.run();
    Recording copy{run.at(run.last_tick() - (run.divergence() ? 1 : 0))};
    run.live ? run.live->apply_changes(copy.sim()) : void();
    return {200, copy.finish(), "application/octet-stream"};
}

JsonObject step_run(const Question& question) {
    LiveControls& live = live_run_in(question);
    if (live.has_ended()) {
        throw Error{"the model has ended: go back and branch, or restart"};
    }
    live.has_script() ? question.session.check_reload(live) : void();
    const TimeSlice slice;
    std::uint64_t left = std::max<std::uint64_t>(question.number("ticks"), 1);
    do {
        live.step();
    } while (--left != 0 && !live.has_ended() && !slice.is_over());
    return JsonObject{}
        .add("run", question.number("run"))
        .add("tick", question.run().replay().last_tick());
}

JsonObject queue_change(const Question& question) {
    LiveControls& live = live_run_in(question);
    const UntypedValue body = parse_json_object(question.body);
    body.allow_only({"parameters", "action", "actor", "fields"});
    if (body["action"]) {
        live.queue({body.text_at("actor", ""), body.text_at("action"),
                    body["fields"] ? body["fields"] : UntypedValue{UntypedValue::Form::object}});
    } else {
        body["parameters"] ? live.queue(settings_in(body)) : live.clear_queue();
    }
    return JsonObject{}
        .add("run", question.number("run"))
        .add("tick", question.run().replay().last_tick());
}

JsonObject branch_run(const Question& question) {
    return JsonObject{}
        .add("run", question.session.branch(question.run(), question.tick()))
        .add("tick", question.tick());
}

JsonObject restart_run(const Question& question) {
    const UntypedValue body = parse_json_object(question.body);
    body.allow_only({"parameters", "seed"});
    const auto seed =
        from_text(type_of<std::uint64_t>(), body.text_at("seed", "0")).as<std::uint64_t>();
    ExplorerSession& session = question.session;
    const std::size_t run =
        session.restart(seed, parameters_with(session.model, settings_in(body)));
    return JsonObject{}.add("run", run).add("tick", session.runs[run].replay().first_tick());
}

}  // namespace takt::frontend
