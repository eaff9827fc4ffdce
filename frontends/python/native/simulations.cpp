// Starting, editing, ticking, saving and comparing simulations.

#include "python/native/model.hpp"
#include "python/native/sim.hpp"
#include "python/native/values.hpp"

#include <takt/comparison.hpp>

namespace takt::python {
namespace {

using SharedSim = std::shared_ptr<Sim>;

Options options_from(const BuiltModel& built, const py::dict& given) {
    const auto threads = given["threads"].cast<std::optional<unsigned>>();
    return {.seed = given["seed"].cast<std::uint64_t>(),
            .threads = threads.value_or(built.environment->calls_python ? 1 : 0),
            .on_failure = given["stops"].cast<bool>() ? OnFailure::stop : OnFailure::isolate,
            .logger = python_logger(),
            .check_determinism = given["check_determinism"].cast<bool>()};
}

SharedSim set_up(const BuiltModel& built, const py::dict& given, const py::dict& changes,
                 bool populates) {
    const Value parameters = with_changes(built.model.defaults(), changes);
    Simulation sim{built.model.rules(), options_from(built, given)};
    {
        const py::gil_scoped_release others_may_run;
        built.model.run_setup(sim, parameters);
        populates ? built.model.run_population(sim) : void();
    }
    return std::make_shared<Sim>(std::move(sim), built.environment);
}

SharedSim resume_from(const BuiltModel& built, const py::dict& given, const std::string& path,
                      std::optional<std::uint64_t> tick) {
    Simulation sim{built.model.rules(), options_from(built, given)};
    {
        const py::gil_scoped_release others_may_run;
        sim.load(Archive::open(path), tick);
    }
    return std::make_shared<Sim>(std::move(sim), built.environment);
}

py::tuple edit_with(Sim& sim, const py::object& fill) {
    const Sim::Use use{sim};
    const EditReport report = use.undoing_interrupts([&] {
        return use->edit([&](UpdateSet& set) {
            Call call{*sim.environment, nullptr};
            call.sets.push_back(set);
            fill(call.handle());
        });
    });
    return fields_of(static_cast<const Receipt&>(report));
}

/// Loads rows as `--init` does: each acts as one host edit.
class Loader {
public:
    Loader(Simulation& sim, const Shape& stored, const Values* places, const Values& rows)
        : sim_{sim},
          stored_{stored},
          places_{places},
          rows_{rows},
          usage_{sim.rules().usage_of(stored.type)} {}

    /// Returns the entity of each row, if the rows are components.
    std::vector<Entity> load() {
        // Rows can share an edit unless an acceptor runs, whose draws follow the number of edits.
        const std::size_t together = usage_.is_operation || usage_.on_init ? 1 : 4096;
        for (std::size_t first = 0; first < rows_.size(); first += together) {
            const std::size_t last = std::min(first + together, rows_.size());
            if (last - first == 1 || !put(first, last).accepted) {
                load_singly(first, last);
            }
        }
        return std::move(entities_);
    }

private:
    void load_singly(std::size_t first, std::size_t last) {
        for (std::size_t row = first; row != last; ++row) {
            if (const EditReport edit = put(row, row + 1); !edit.accepted) {
                throw Error{"row " + std::to_string(row) + " of " + stored_.type.name() + ": " +
                            edit.reason + (edit.detail.empty() ? "" : ": " + edit.detail)};
            }
        }
    }

    [[nodiscard]] Entity given_entity(std::size_t row) const {
        return places_ == nullptr ? Entity{} : places_->at(row).as<Entity>();
    }

    EditReport put(std::size_t first, std::size_t last) {
        const bool are_components = !usage_.is_operation && stored_.kind != Kind::table;
        std::optional<Address> place =
            are_components ? std::optional{Address::component(stored_.type, Entity{})}
                           : std::nullopt;
        EditReport edit = sim_.edit([&](UpdateSet& set) {
            for (std::size_t row = first; row != last; ++row) {
                if (are_components) {
                    const Entity given = given_entity(row);
                    place->set_entity(given ? given : set.spawn());
                    usage_.on_init ? usage_.on_init(set, place->entity(), rows_.at(row))
                                   : set.insert(*place, rows_.at(row));
                } else {
                    usage_.is_operation
                        ? set.apply(rows_.at(row))
                        : set.insert(Address::table(stored_.type, places_->at(row)), rows_.at(row));
                }
            }
        });
        auto spawned = edit.spawned.begin();
        for (std::size_t row = first; are_components && edit.accepted && row != last; ++row) {
            entities_.push_back(given_entity(row) ? given_entity(row) : *spawned++);
        }
        return edit;
    }

    Simulation& sim_;

    const Shape& stored_;
    const Values* places_;
    const Values& rows_;
    TypeUsage usage_;
    std::vector<Entity> entities_;
};

py::array load_rows(Sim& sim, const Shape& stored, const Values* places, const Values& rows) {
    const Sim::Use use{sim};
    refuse_namesake(stored.type, use->rules().types());
    std::vector<Entity> entities;
    {
        const py::gil_scoped_release others_may_run;
        entities = Loader{*use, stored, places, rows}.load();
    }
    return array_of<std::int64_t>(std::move(entities));
}

/// Returns the entity with each name. An unknown name is left to the model if `asks_model`, and
/// then given a bare entity if `spawns`.
py::array entities_named(Sim& sim, const std::vector<std::string>& names, bool asks_model,
                         bool spawns) {
    const Sim::Use use{sim};
    std::vector<std::int64_t> found;
    for (const std::string& name : names) {
        const Entity known =
            asks_model ? use->model()->entity_named(*use, name) : use->world().find(name);
        found.push_back(bits_of_entity(known || !spawns ? known : use->spawn(name)));
    }
    return array_of<std::int64_t>(std::move(found));
}

void submit_rows(Sim& sim, const Values& actors, const Values& actions, std::size_t count) {
    actors.require(shape_of(type_of<Entity>()), count);
    actions.require(actions.shape(), count);
    const Sim::Use use{sim};
    for (std::size_t i = 0; i != count; ++i) {
        use->submit(actors.repeated(i).as<Entity>(), actions.repeated(i));
    }
}

TickReport tick_once(Sim& sim, std::optional<std::int64_t> nanoseconds) {
    const Sim::Use use{sim};
    return use.without_gil([&]() -> const TickReport& {
        return nanoseconds ? use->tick(Duration{*nanoseconds}) : use->tick();
    });
}

py::dict measure_all(Sim& sim) {
    const Sim::Use use{sim};
    py::dict metrics;
    const Model& model = *use->model();
    for (const Value& value : model.measure(use->world())) {
        metrics[py::str{model.metric_names()[metrics.size()]}] = to_python(value);
    }
    return metrics;
}

py::tuple fields_of(const Comparison& comparison) {
    py::list differences;
    for (const Difference& each :
         comparison.divergence ? comparison.divergence->fields : std::vector<Difference>{}) {
        differences.append(py::make_tuple(each.type, text_to_python(each.row), each.field,
                                          each.first, each.second));
    }
    return py::make_tuple(
        comparison.ok(), comparison.ticks, comparison.hash,
        comparison.divergence ? std::optional{comparison.divergence->tick} : std::nullopt,
        differences, text_to_python(to_string(comparison)));
}

template <class Compare>
py::tuple compared(const Compare& compare) {
    std::optional<py::gil_scoped_release> others_may_run{std::in_place};
    const Comparison comparison = compare();
    others_may_run.reset();
    return fields_of(comparison);
}

void bind_state(py::class_<Sim, SharedSim>& sims) {
    using Use = Sim::Use;
    sims.def("world", &Sim::world).def("metrics", measure_all);
    sims.def_property_readonly("calls_python",
                               [](const Sim& sim) { return sim.environment->calls_python; });
    sims.def_property_readonly("name", [](Sim& sim) { return Use(sim)->model()->name(); });
    sims.def_property_readonly("is_lent",
                               [](Sim& sim) { return sim.held_by<Simulation*>() != nullptr; });
    sims.def_property_readonly("default_ticks", [](Sim& sim) {
        return Use(sim)->model()->ends_by_itself() ? std::nullopt : std::optional{default_ticks};
    });
    sims.def("has_ended", [](Sim& sim) {
        const Use use{sim};
        return use->model()->has_ended(use->world());
    });
    sims.def("parameters", [](Sim& sim) {
        const Use use{sim};
        return dict_of(use->model()->parameters_in(use->world()));
    });
    sims.def("usage", [](Sim& sim, const Shape& shape) {
        const TypeUsage usage = Use(sim)->rules().usage_of(shape.type);
        return std::pair{usage.is_operation, usage.spawns_on_init};
    });
    sims.def("rng", &Sim::rng);
    sims.def("fork", [](Sim& sim, std::optional<std::uint64_t> seed) {
        return std::make_shared<Sim>(seed ? Use(sim)->fork(*seed) : Use(sim)->fork(),
                                     sim.environment);
    });
    sims.def("restore", [](Sim& sim, const World& world) { Use(sim)->restore(world); });
    sims.def("keep_history", [](Sim& sim, std::size_t ticks) {
        const Use use{sim};
        sim.keep_history(ticks);
    });
    sims.def("rewind", [](Sim& sim, std::uint64_t tick) {
        const Use use{sim};
        sim.history().rewind(tick);
    });
    sims.def("save", [](Sim& sim, const std::string& path) {
        const Use use{sim};
        use.without_gil([&] { use->save(path); });
    });
    sims.def("record", [](Sim& sim, const std::string& path, bool is_full) {
        Use(sim)->record(path,
                         {is_full ? RecordOptions::Detail::full : RecordOptions::Detail::inputs});
    });
    sims.def("stop_recording", [](Sim& sim) { Use(sim)->stop_recording(); });
}

void bind_changes(py::class_<Sim, SharedSim>& sims) {
    using Use = Sim::Use;
    sims.def("edit", edit_with).def("load", load_rows).def("entities_named", entities_named);
    sims.def("tick", tick_once).def("submit_each", submit_rows);
    sims.def("submit", [](Sim& sim, py::handle actor, py::handle action) {
        const Value value = record_from(action);
        const Entity entity = entity_from(actor);
        return Use(sim)->submit(entity, value);
    });
    sims.def("set_parameters", [](Sim& sim, const py::dict& changes, bool only_checks) {
        const Use use{sim};
        const Model& model = *use->model();
        const Value parameters = with_changes(model.parameters_in(use->world()), changes);
        only_checks ? model.check_parameters(parameters)
                    : model.change_parameters(*use, parameters);
    });
    sims.def("enable", [](Sim& sim, const std::string& system, bool runs) {
        runs ? Use(sim)->enable(system) : Use(sim)->disable(system);
    });
}

}  // namespace

void bind_simulations(py::module_& module) {
    py::class_<TickReport>{module, "TickReport"}
        .def_readonly("tick", &TickReport::tick)
        .def_readonly("accepted", &TickReport::accepted_sets)
        .def_property_readonly("rejected",
                               [](const TickReport& report) { return report.rejections.size(); })
        .def("receipts", [](const TickReport& report) { return fields_of_each(report.receipts); })
        .def("rejections",
             [](const TickReport& report) { return fields_of_each(report.rejections); })
        .def("failures", [](const TickReport& report) { return fields_of_each(report.failures); })
        .def("events", [](const TickReport& report) { return fields_of_each(report.events); });
    py::class_<Sim, SharedSim> sims{module, "Sim"};
    bind_state(sims);
    bind_changes(sims);
    module.def("set_up", set_up).def("resume", resume_from);
    module.def("verify", [](const BuiltModel& built, const std::string& path) {
        const Options options{.threads = built.environment->calls_python ? 1U : 0U,
                              .logger = python_logger()};
        return compared([&] { return verify(Archive::open(path), built.model.rules(), options); });
    });
    module.def(
        "diff", [](const BuiltModel* built, const std::string& first, const std::string& second) {
            const std::optional<Schedule> rules =
                built == nullptr ? std::nullopt : std::optional{built->model.rules()};
            return compared([&] {
                return diff(Archive::open(first), Archive::open(second), rules ? &*rules : nullptr);
            });
        });
}

}  // namespace takt::python
