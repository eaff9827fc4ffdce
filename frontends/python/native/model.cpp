// Loading models, and what is declared of a model as a whole.

#include "python/native/model.hpp"

#include "python/native/sim.hpp"

#include <takt/bundled_libraries.hpp>

#include <takt/script.hpp>
#include <takt/text.hpp>

#include <models.hpp>

namespace takt::python {
namespace {

const ScriptHost& script_host() {
    static const auto& host = *new ScriptHost{models::all(), bundled_libraries()};
    return host;
}

BuiltModel finished(Model model) {
    BuiltModel built{std::move(model)};
    built.environment->learn_from(built.model.schedule());
    return built;
}

BuiltModel load_bundled(const std::string& name) {
    const auto found = std::ranges::find(script_host().models, name, &Model::name);
    if (found == script_host().models.end()) {
        throw Error{"there is no model " + in_quotes(name) + ": " +
                    nearest_of(name, names_of(script_host().models))};
    }
    return finished(with_scripts(*found, script_host()));
}

BuiltModel load_sources(const std::vector<std::pair<std::string, std::string>>& texts) {
    std::vector<ScriptFile> files;
    files.reserve(texts.size());
    for (const auto& [name, text] : texts) {
        files.push_back({name, text});
    }
    return finished(load_script(std::move(files), script_host()));
}

py::list files_in(const ScriptSources& sources) {
    py::list files;
    for (const auto& [name, text] : sources.files) {
        files.append(py::make_tuple(name, py::bytes{text}));
    }
    return files;
}

std::vector<Shape*> shapes_of(const std::vector<Type>& types) {
    std::vector<Shape*> shapes;
    std::ranges::transform(types, std::back_inserter(shapes),
                           [](const Type& type) { return &shape_of(type); });
    return shapes;
}

void use_library(BuiltModel& built, const std::string& name,
                 const std::vector<std::string>& words) {
    const Library& library = *std::ranges::find(script_host().libraries, name, &Library::name);
    Schedule& schedule = built.model.schedule();
    if (!schedule.has_rule(name)) {
        library.add(schedule, words);
    } else if (!words.empty()) {
        throw Error{in_quotes(name) + " is in use already, so it takes no more arguments"};
    }
    for (const auto& [alias, type] : library.types) {
        schedule.register_types({type});
    }
}

void declare_migration(BuiltModel& built, const Shape& shape,
                       const std::vector<std::string>& formerly,
                       const std::map<std::string, std::string>& renamed,
                       const std::vector<std::string>& dropped) {
    Migration migration = built.model.schedule().migrate(shape.type);
    for (const std::string& name : formerly) {
        migration.formerly(name);
    }
    for (const auto& [from, to] : renamed) {
        migration.renamed(from, to);
    }
    for (const std::string& field : dropped) {
        migration.dropped(field);
    }
}

// Each hook runs after the one that the model had, which `before` holds.

void add_setup(BuiltModel& built, const py::object& function, bool is_population) {
    built.environment->calls_python = true;
    const auto hook = [before = built.model, function = Held{function},
                       environment = built.environment, is_population](Simulation& sim) {
        is_population ? before.run_population(sim)
                      : before.run_setup(sim, before.parameters_in(sim.world()));
        lend(sim, environment, [&](const py::object& lent) { (*function)(lent); });
    };
    is_population ? built.model.population(hook) : built.model.setup(hook);
}

void add_check(BuiltModel& built, const py::object& function) {
    const Model before = built.model;
    const std::vector<Value> rows = before.parameter_rows(before.defaults());
    if (rows.empty()) {
        throw Error{"the model has no parameters to check"};
    }
    built.model.parameters(rows[0], [before, function = Held{function}](ValueView all) {
        Value own = before.defaults();
        for (std::size_t i = 0; i != own.size(); ++i) {
            own.edit().at(i).assign(all.at(i));
        }
        before.check_parameters(own);
        as_hook([&] { (*function)(dict_of(all)); });
    });
    for (const Value& row : std::span{rows}.subspan(1)) {
        built.model.add_parameters(row);
    }
}

void add_end(BuiltModel& built, const py::object& function) {
    built.environment->calls_python = true;
    built.model.ends_when([before = built.model, function = Held{function}](const World& world) {
        return before.has_ended(world) ||
               as_rule([&] { return verdict_from((*function)(World{world})); });
    });
}

void add_metric(BuiltModel& built, const std::string& name, const py::object& function,
                const std::string& unit, const std::string& meaning) {
    built.environment->calls_python = true;
    built.model.metric(name,
                       [function = Held{function}](const World& world) {
                           return as_rule([&] { return result_from((*function)(World{world})); });
                       },
                       {unit, meaning});
}

void add_namer(BuiltModel& built, const py::object& function) {
    built.environment->calls_python = true;
    built.model.on_new_name([function = Held{function}, environment = built.environment](
                                Simulation& sim, std::string_view name) {
        lend(sim, environment,
             [&](const py::object& lent) { (*function)(lent, text_to_python(name)); });
    });
}

void bind_descriptions(py::class_<BuiltModel>& models) {
    constexpr auto shared = py::return_value_policy::reference;
    models.def_property_readonly("name", [](const BuiltModel& built) { return built.model.name(); })
        .def_property_readonly("summary",
                               [](const BuiltModel& built) { return built.model.summary(); })
        .def_property_readonly("metric_names",
                               [](const BuiltModel& built) { return built.model.metric_names(); })
        .def_property_readonly(
            "calls_python", [](const BuiltModel& built) { return built.environment->calls_python; })
        .def("defaults", [](const BuiltModel& built) { return dict_of(built.model.defaults()); })
        .def("help_of", [](const BuiltModel& built,
                           const std::string& name) { return built.model.help_of(name); })
        .def(
            "parameter_types",
            [](const BuiltModel& built) {
                std::vector<Shape*> shapes;
                for (const Value& row : built.model.parameter_rows(built.model.defaults())) {
                    shapes.push_back(&shape_of(row.type()));
                }
                return shapes;
            },
            shared)
        .def(
            "types", [](const BuiltModel& built) { return shapes_of(built.model.types()); }, shared)
        .def(
            "actions",
            [](const BuiltModel& built) { return shapes_of(built.model.schedule().actions()); },
            shared)
        .def("sources", [](const BuiltModel& built) {
            return files_in(built.model.schedule().scripting().sources);
        });
}

void bind_settings(py::class_<BuiltModel>& models) {
    models.def("use", use_library).def("migrate", declare_migration);
    models.def("register", [](BuiltModel& built, const Shape& shape) {
        built.model.schedule().register_types({shape.type});
    });
    models.def("forget", [](BuiltModel& built, const std::string& name) {
        built.model.schedule().forget(name);
    });
    models.def("remove", [](BuiltModel& built, const std::string& name) {
        built.model.schedule().remove(name);
        built.systems.clear();  // Removing a rule invalidates the builders.
    });
    models.def("parameters", [](BuiltModel& built, py::handle defaults) {
        built.model.add_parameters(record_from(defaults));
    });
    models.def("stage", [](BuiltModel& built, const std::string& name, const std::string& after,
                           bool each_step) {
        built.model.schedule().add_stage_after(Stage{after}, Stage{name},
                                               each_step ? Runs::each_step : Runs::each_tick);
    });
    models.def("shuffled", [](BuiltModel& built, const std::string& stage) {
        built.model.schedule().shuffled(Stage{stage});
    });
    models.def("step", [](BuiltModel& built, std::int64_t nanoseconds) {
        built.model.schedule().set_step(Duration{nanoseconds});
    });
    models.def("library_rule",
               [](BuiltModel& built, const std::string& library, const std::string& rule,
                  const Shape& shape, const py::list& plans) {
                   std::vector<Library::Step> steps;
                   for (const py::handle plan : plans) {
                       steps.push_back(acceptor_of(built.callback(plan)));
                   }
                   const auto& rules =
                       std::ranges::find(script_host().libraries, library, &Library::name)->rules;
                   std::ranges::find(rules, rule, &Library::Rule::name)
                       ->add(built.model.schedule(), shape.type, steps);
               });
}

}  // namespace

Value with_changes(Value parameters, const py::dict& changes) {
    const std::vector<std::string> names =
        parameters ? names_of(parameters.type().fields()) : std::vector<std::string>{};
    for (const auto& [key, object] : changes) {
        const std::string name{text_from(key)};
        if (std::ranges::count(names, name) == 0) {
            throw Error{"the model has no parameter " + in_quotes(name) + ": " +
                        nearest_of(name, names)};
        }
        const ValueRef field = parameters.edit()[name];
        naming([&] { return "parameter " + in_quotes(name); },
               [&, given = object] { from_python(shape_of(field.type()), given, field); });
    }
    return parameters;
}

py::dict dict_of(ValueView record) {
    py::dict fields;
    for (std::size_t i = 0; record && i != record.size(); ++i) {
        fields[py::str{record.name_at(i)}] = to_python(record.at(i));
    }
    return fields;
}

void bind_models(py::module_& module) {
    py::class_<BuiltModel> models{module, "Model"};
    models.def(py::init([](const std::string& name, const std::string& summary) {
        return BuiltModel{{name, summary}};
    }));
    models.def("extended", [](const BuiltModel& base) { return BuiltModel{base.model}; });
    models.def("finish",
               [](BuiltModel& built) { built.environment->learn_from(built.model.schedule()); });
    models.def("setup", add_setup).def("check", add_check).def("ends_when", add_end);
    models.def("replace_population", [](BuiltModel& built, const py::object& function) {
        const bool calls_python = built.environment->calls_python;
        built.model.population({});
        add_setup(built, function, true);
        built.environment->calls_python =
            calls_python;  // Loading a frame mostly runs without the GIL.
    });
    models.def("depends_on", [](BuiltModel& built, py::handle /*view*/) {
        built.environment->calls_python = true;
    });
    models.def("metric", add_metric).def("on_new_name", add_namer);
    bind_descriptions(models);
    bind_settings(models);
    bind_systems(models);
    bind_rules(models);
    bind_game(models);
    module.def("bundled", [] { return names_of(script_host().models); });
    module.def("load_bundled", load_bundled).def("load_sources", load_sources);
    module.def("load_file",
               [](const std::string& path) { return finished(load_script(path, script_host())); });
    module.def("origin_of", [](const std::string& path) {
        const Archive archive = Archive::open(path);
        return py::make_tuple(archive.model(), archive.first_sources().has_main
                                                   ? files_in(archive.first_sources())
                                                   : py::list{});
    });
}

}  // namespace takt::python
