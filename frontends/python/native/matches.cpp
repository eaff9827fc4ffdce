// Playing a simulation as a match. Each function takes the `Sim` that holds the match.

#include "python/native/model.hpp"
#include "python/native/sim.hpp"

#include <takt/display.hpp>
#include <takt/playtest.hpp>

namespace takt::python {
namespace {

/// Calls `work` on the match, without the GIL.
template <class Work>
auto with_match(Sim& sim, const Work& work) {
    const Sim::Use use{sim};
    Match& match = Call::need(sim.held_by<Match>(), "this simulation is not a match");
    return use.without_gil([&] { return work(match); });
}

py::tuple outcome_of(const PlayResult& result) {
    return fields_of(static_cast<const Receipt&>(result));
}

std::shared_ptr<Sim> derived_match(Sim& sim, const std::function<Match(const Match&)>& derive) {
    return std::make_shared<Sim>(with_match(sim, derive), sim.environment);
}

py::list legal_for(Sim& sim, py::handle player) {
    py::list actions;
    for (const Value& action : with_match(
             sim, [who = entity_from(player)](Match& match) { return match.legal_actions(who); })) {
        actions.append(to_python(action));
    }
    return actions;
}

py::object searched_action(Sim& sim, py::handle player, Rng& source, std::uint32_t playouts,
                           std::uint32_t depth) {
    Rng rng{source.next()};
    return to_python(with_match(sim, [&, who = entity_from(player)](Match& match) {
        return choose(search_bot({playouts, depth}), match, who, rng);
    }));
}

py::tuple playtest_model(const BuiltModel& built, std::uint64_t matches, std::uint64_t seed,
                         const py::dict& changes) {
    const PlaytestOptions options{.matches = matches,
                                  .seed = seed,
                                  .parameters = with_changes(built.model.defaults(), changes)};
    PlaytestReport report;
    {
        const py::gil_scoped_release others_may_run;
        report = playtest(built.model, options);
    }
    return py::make_tuple(report.problems, report.warnings);
}

}  // namespace

void bind_matches(py::module_& module) {
    module.def("match_of", [](Sim& sim) {
        return std::make_shared<Sim>(Match{Sim::Use(sim)->fork()}, sim.environment);
    });
    module.def("view_of", [](Sim& sim, py::handle viewer) {
        return derived_match(
            sim, [who = entity_from(viewer)](const Match& match) { return match.view(who); });
    });
    module.def("guess", [](Sim& sim, py::handle viewer, std::uint64_t seed) {
        return derived_match(sim, [seed, who = entity_from(viewer)](const Match& match) {
            return match.guess(who, seed);
        });
    });
    module.def("players", [](Sim& sim, bool to_act) {
        return to_python(ValueView::of(with_match(
            sim, [&](Match& match) { return to_act ? match.to_act() : match.players(); })));
    });
    module.def("is_over", [](Sim& sim) { return with_match(sim, std::mem_fn(&Match::is_over)); });
    module.def("score", [](Sim& sim, py::handle player) {
        return with_match(sim,
                          [who = entity_from(player)](Match& match) { return match.score(who); });
    });
    module.def("time_left", [](Sim& sim) {
        const std::optional<Duration> left = with_match(sim, std::mem_fn(&Match::time_left));
        return left ? std::optional{left->count()} : std::nullopt;
    });
    module.def("act", [](Sim& sim, py::handle player, py::handle action) {
        return outcome_of(with_match(sim, [who = entity_from(player), what = record_from(action)](
                                              Match& match) { return match.act(who, what); }));
    });
    module.def("wait", [](Sim& sim, std::int64_t nanoseconds) {
        with_match(sim, [&](Match& match) { return match.wait(Duration{nanoseconds}); });
    });
    module.def("undo", [](Sim& sim, py::handle player) {
        return fields_of(
            with_match(sim, [who = entity_from(player)](Match& match) { return match.undo(who); }));
    });
    module.def("view_json", [](Sim& sim, py::handle viewer) {
        return text_to_python(with_match(
            sim, [who = entity_from(viewer)](Match& match) { return match.view_json(who); }));
    });
    module.def("display_types", [] {
        const auto shape = [](const Type& type) {
            return py::cast(&shape_of(type), py::return_value_policy::reference);
        };
        return py::dict{py::arg("Scene") = shape(type_of<display::Scene>()),
                        py::arg("Area") = shape(type_of<display::Area>()),
                        py::arg("Spot") = shape(type_of<display::Spot>())};
    });
    module.def("legal_actions", legal_for)
        .def("search", searched_action)
        .def("playtest", playtest_model);
}

}  // namespace takt::python
