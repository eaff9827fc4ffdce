// Runs over files, and sweeps. Options come as dicts whose values are already text.

#include "experiment/output/csv_cell.hpp"
#include "python/native/model.hpp"
#include "python/native/sim.hpp"

namespace takt::python {
namespace {

template <class T>
void read_option(const py::dict& given, const char* name, T& into) {
    if (given.contains(name)) {
        into = given[name].cast<T>();
    }
}

template <class Pair, class Second = std::string>
void read_pairs(const py::dict& given, const char* name, std::vector<Pair>& into) {
    for (const py::handle item : given.attr("get")(name, py::list{})) {
        auto [first, second] = item.cast<std::pair<std::string, Second>>();
        into.push_back({std::move(first), std::move(second)});
    }
}

/// Reads the options that a run and a sweep share.
template <class Target>
void read_shared_options(const py::dict& given, Target& options) {
    read_option(given, "ticks", options.ticks);
    read_option(given, "threads", options.threads);
    read_pairs(given, "settings", options.settings);
    read_pairs(given, "populations", options.populations);
    read_pairs(given, "population_mapping", options.population_mapping);
    for (const py::handle item : given.attr("get")("shocks", py::list{})) {
        auto [tick, name, value] = item.cast<std::tuple<std::uint64_t, std::string, std::string>>();
        options.shocks.push_back({tick, {std::move(name), std::move(value)}});
    }
    options.logger = python_logger();
}

std::shared_ptr<Sim> open_run(const BuiltModel& built, const py::dict& given) {
    RunOptions options{.seed = given["seed"].cast<std::uint64_t>()};
    read_shared_options(given, options);
    read_option(given, "record", options.record);
    read_option(given, "save", options.save);
    read_option(given, "check_determinism", options.check_determinism);
    if (given.contains("inputs")) {
        InputFile& file = options.inputs.emplace(InputFile{given["inputs"].cast<std::string>()});
        read_pairs(given, "mapping", file.mapping);
        read_option(given, "batch_by", file.batch_by);
    }
    const py::gil_scoped_release others_may_run;
    return std::make_shared<Sim>(Run{built.model, std::move(options)}, built.environment);
}

void finish_run(Sim& sim, bool keeps_files, bool keeps_recording) {
    const Sim::Use use{sim};
    const py::gil_scoped_release others_may_run;
    if (Run& run = Call::need(sim.held_by<Run>(), "this run has ended"); keeps_files) {
        run.stop();
        run.finish();
    } else if (keeps_recording) {
        run.keep_recording();
    }
    sim.leave_run();
}

SweepOptions sweep_options(const py::dict& given) {
    SweepOptions options{given["out"].cast<std::string>(), given["seeds"].cast<std::uint64_t>()};
    read_shared_options(given, options);
    read_pairs<VariedParameter, std::vector<std::string>>(given, "variations", options.variations);
    read_pairs<VariedParameter, std::vector<std::string>>(given, "design", options.design);
    read_pairs(given, "panels", options.panels);
    read_pairs(given, "events", options.events);
    read_option(given, "design_file", options.design_file);
    read_option(given, "from", options.from);
    read_option(given, "metrics", options.metrics);
    read_option(given, "every", options.every);
    read_option(given, "program", options.program);
    return options;
}

struct StoppableSweep {
    StoppableSweep(const BuiltModel& built, const py::dict& given)
        : sweep{built.model, sweep_options(given)} {}

    py::object run(std::uint64_t number) const {
        std::optional<std::string> result;
        {
            const py::gil_scoped_release others_may_run;
            result = sweep.run(number, [this] { return !is_stopped; });
        }
        return result ? py::object{py::bytes{*result}} : py::none{};
    }

    Sweep sweep;
    std::atomic<bool> is_stopped = false;
};

/// Returns whether this process leads, and so has written the files.
bool sweep_on_ranks(const BuiltModel& built, const py::dict& given, const py::object& on_progress) {
    SweepOptions options = sweep_options(given);
    options.on_progress = [&](std::uint64_t done, std::uint64_t runs) {
        const py::gil_scoped_acquire gil;
        on_progress(done, runs);
    };
    const py::gil_scoped_release others_may_run;
    const Ranks ranks = Ranks::join();
    sweep(built.model, options, ranks);
    return ranks.leads();
}

}  // namespace

void bind_experiments(py::module_& module) {
    module.def("open_run", open_run)
        .def("finish_run", finish_run)
        .def("sweep_on_ranks", sweep_on_ranks);
    module.def("unescaped", frontend::unescaped_text);
    py::class_<StoppableSweep>{module, "Sweep"}
        .def(py::init<const BuiltModel&, const py::dict&>())
        .def("name", [](const StoppableSweep& self) { return self.sweep.name(); })
        .def("open", [](StoppableSweep& self) { return self.sweep.open(); })
        .def("run", &StoppableSweep::run)
        .def("stop", [](StoppableSweep& self) { self.is_stopped = true; })
        .def("add", [](StoppableSweep& self, std::uint64_t number,
                       const std::string& result) { self.sweep.add(number, result); })
        .def("finish", [](StoppableSweep& self) { self.sweep.finish(); });
}

}  // namespace takt::python
