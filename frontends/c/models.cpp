// Loads models, and checks replays under them.

#include "c/handles.hpp"
#include "input/explaining.hpp"
#include "input/json_action.hpp"
#include "input/json_parser.hpp"

#include <mutex>
#include <thread>

namespace takt::c {
namespace {

const ScriptHost& script_host() {
    static const ScriptHost host = c_models();
    return host;
}

Model compiled_model(const std::string& name) {
    const std::vector<Model>& models = script_host().models;
    const auto found = std::ranges::find(models, name, &Model::name);
    if (found == models.end()) {
        throw Error{"there is no model " + in_quotes(name) + ": " +
                    nearest_of(name, names_of(models))};
    }
    return with_scripts(*found, script_host());
}

// It is not thread_local, since MinGW frees a thread's variables before it runs their destructors.
Results& results_of_this_thread() {
    static std::mutex mutex;
    static std::map<std::thread::id, Results> results;
    const std::lock_guard lock{mutex};
    return results[std::this_thread::get_id()];
}

void give_model(Model model, takt_handle* to) {
    give_handle(std::make_shared<const Model>(std::move(model)), {}, to);
}

template <class Check>
std::string verdict_on(const void* data, std::size_t size, const char* name, const Model* model,
                       const Check& check) {
    const std::string file = required(name, "name");
    const std::string_view bytes = required(data, size, "data");
    Comparison result;
    try {
        result = check(Archive::from_bytes(std::string{bytes}, file));
    } catch (const Error& error) {
        result.defect = error.what();
        result.is_cut_off = dynamic_cast<const CutOff*>(&error) != nullptr;
    }
    return frontend::verdict_document(file, result, model).text();
}

}  // namespace

Value parameters_from(const Model& model, const char* json) {
    const frontend::UntypedValue given = frontend::parse_json_object(json == nullptr ? "{}" : json);
    Value parameters = model.defaults();
    given.allow_only(parameters ? names_of(parameters.type().fields()) : std::vector<std::string>{},
                     "parameter");
    for (const std::string& name : given.keys) {
        try {
            parameters.edit()[name].assign(
                frontend::read_action(parameters[name].type(), given[name], {}));
        } catch (const Error& error) {
            throw Error{"parameter " + in_quotes(name) + ": " + error.what()};
        }
    }
    return parameters;
}

}  // namespace takt::c

using namespace takt;
using namespace takt::c;

takt_status takt_model_named(const char* name, takt_handle* model) {
    return guarded([&] {
        const std::string given = required(name, "name");
        give_model(ascii_lower(given).ends_with(".lua") ? load_script(given, script_host())
                                                        : compiled_model(given),
                   model);
    });
}

takt_status takt_model_from_scripts(const char* files, takt_handle* model) {
    return guarded([&] {
        const frontend::UntypedValue texts = frontend::parse_json_object(required(files, "files"));
        std::vector<ScriptFile> scripts;
        for (const std::string& name : texts.keys) {
            scripts.push_back({name, texts.text_at(name)});
        }
        give_model(load_script(std::move(scripts), script_host()), model);
    });
}

takt_status takt_describe(takt_handle model, const char** json) {
    return with(model, [&](Object& object) {
        object.as<std::monostate>("a model");
        const Model& known = *object.model;
        const Value& defaults = known.defaults();
        JsonObject all;
        all.add("name", known.name())
            .add("summary", known.summary())
            .add("step_ns", std::int64_t{known.schedule().step().count()});
        all.add_list("parameters", defaults ? defaults.type().fields() : std::vector<Field>{},
                     [&](const Field& field) {
                         return frontend::field_document(field)
                             .add("default", defaults[field.name])
                             .add("help", known.help_of(field.name));
                     });
        all.add_list("actions", known.schedule().actions(), [](const Type& action) {
            return JsonObject{}
                .add("name", action.name())
                .add_list("fields", action.fields(), frontend::field_document);
        });
        object.give("describe", all.add("metrics", known.metric_names()).text(), json);
    });
}

takt_status takt_verify(const void* data, size_t size, const char* name, const char** json) {
    return guarded([&] {
        const auto check = [](const Archive& replay) {
            const Model model = replay.first_sources().has_main ? load_script(replay, script_host())
                                                                : compiled_model(replay.model());
            return verify(replay, model.rules());
        };
        results_of_this_thread().give("verify", verdict_on(data, size, name, nullptr, check), json);
    });
}

takt_status takt_judge(const void* data, size_t size, const char* name, takt_handle model,
                       const uint64_t* seed, const char* parameters, const char** json) {
    return with(model, [&](Object& object) {
        object.as<std::monostate>("a model");
        const JudgeOptions options{parameters_from(*object.model, parameters),
                                   seed == nullptr ? std::nullopt : std::optional<Seed>{*seed}};
        const auto check = [&](const Archive& replay) {
            return judge(replay, *object.model, options);
        };
        object.give("judge", verdict_on(data, size, name, object.model.get(), check), json);
    });
}
