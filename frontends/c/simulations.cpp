#include "c/handles.hpp"
#include "input/json_action.hpp"
#include "input/json_parser.hpp"
#include "input/names.hpp"

namespace takt::c {
namespace {

// A library has no business writing to standard error, and `takt_failures` lists the same.
void give_simulation(Object& model, const std::function<Simulation(const Options&)>& make,
                     takt_handle* to) {
    model.as<std::monostate>("a model");
    Simulation sim = make({.logger = silent_logger()});
    std::shared_ptr<const Model> rules = sim.model();
    give_handle(std::move(rules), std::move(sim), to);
}

}  // namespace

// Only a simulation of its own may spawn an entity for a new name, since that is a host edit.
Value action_from(Object& object, const char* action, const char* fields) {
    if (object.actions.empty()) {
        object.actions = object.model->schedule().actions();
    }
    const Type type = frontend::action_called(object.actions, required(action, "action"));
    return frontend::read_action(
        type, frontend::parse_json_object(fields == nullptr ? "{}" : fields),
        [&](const std::string& name) {
            auto* const sim = std::get_if<Simulation>(&object.thing);
            if (sim == nullptr || name.starts_with('#') || sim->world().find(name)) {
                return frontend::entity_called(object.world(), name);
            }
            object.columns.clear();
            return frontend::entity_or_spawn(*sim, name);
        });
}

}  // namespace takt::c

using namespace takt;
using namespace takt::c;

takt_status takt_start(takt_handle model, uint64_t seed, const char* parameters, takt_handle* sim) {
    return with(model, [&](Object& object) {
        give_simulation(
            object,
            [&](Options options) {
                options.seed = seed;
                return object.model->start(options, parameters_from(*object.model, parameters));
            },
            sim);
    });
}

takt_status takt_load(takt_handle model, const void* data, size_t size, takt_handle* sim) {
    return with(model, [&](Object& object) {
        give_simulation(
            object,
            [&](const Options& options) {
                return object.model->resume(
                    Archive::from_bytes(std::string{required(data, size, "data")}), options);
            },
            sim);
    });
}

takt_status takt_fork(takt_handle sim_or_match, takt_handle* fork) {
    return with(sim_or_match, [&](Object& object) {
        const auto* const match = std::get_if<Match>(&object.thing);
        give_handle(object.model,
                    match != nullptr ? Object::Thing{match->fork()}
                                     : Object::Thing{object.simulation().fork()},
                    fork);
    });
}

takt_status takt_submit(takt_handle sim_or_session, takt_entity actor, const char* action,
                        const char* fields) {
    return with(sim_or_session, [&](Object& object) {
        if (auto* const session = std::get_if<Lockstep>(&object.thing)) {
            return session->submit(entity_of(actor), action_from(object, action, fields));
        }
        auto& sim = object.as<Simulation>("a simulation or a session");
        sim.submit(entity_of(actor), action_from(object, action, fields));
    });
}

takt_status takt_tick(takt_handle sim, int64_t elapsed_nanoseconds) {
    return with(sim, [&](Object& object) {
        auto& own = object.as<Simulation>("a simulation");
        News& news = object.begin_change();
        news.add(elapsed_nanoseconds == TAKT_ONE_STEP ? own.tick()
                                                      : own.tick(Duration{elapsed_nanoseconds}),
                 true);
    });
}

takt_status takt_save(takt_handle sim_or_match, takt_bytes* save) {
    return with(sim_or_match,
                [&](Object& object) { object.give("save", object.simulation().save(), save); });
}

takt_status takt_record(takt_handle handle, const char* path) {
    return with(handle, [&](Object& object) {
        auto tape = path == nullptr ? std::make_unique<std::ostringstream>() : nullptr;
        const auto start = [&](auto& subject) {
            tape ? subject.record(*tape) : subject.record(std::string{path});
        };
        auto* const session = std::get_if<Lockstep>(&object.thing);
        session != nullptr ? start(*session) : start(object.simulation());
        object.is_recording = true;
        object.tape = std::move(tape);
    });
}

takt_status takt_stop_recording(takt_handle handle, takt_bytes* replay) {
    return with(handle, [&](Object& object) {
        auto* const session = std::get_if<Lockstep>(&object.thing);
        if (!std::exchange(object.is_recording, false)) {
            throw Error{"nothing is being recorded"};
        }
        session != nullptr ? session->stop_recording() : object.simulation().stop_recording();
        const std::unique_ptr<std::ostringstream> tape = std::move(object.tape);
        object.give("stop_recording", tape ? tape->str() : "", replay);
    });
}
