// Asks a replay why a value is what it is, and opens the explorer.

#include "input/explaining.hpp"
#include "input/place.hpp"
#include "python/native/model.hpp"

#ifdef TAKT_WITH_SERVER
#include <takt/experiment.hpp>
#include <takt/explorer.hpp>
#endif

namespace takt::python {
namespace {

unsigned threads_for(const BuiltModel& built) {
    return built.environment->calls_python ? 1U : 0U;
}

/// `place` is already text, unless it is the key of a table that `target` names by its class.
std::pair<std::string, std::string> row_and_path(py::handle place, py::handle target) {
    if (py::isinstance<py::str>(target)) {
        return {py::str{place}, py::str{target}};
    }
    const Target& named = target_of(target);
    const Shape& stored = *named.stored;
    return {stored.kind == Kind::table && !py::isinstance<py::str>(place)
                ? to_string(value_from(*stored.key, place))
                : std::string{py::str{place}},
            stored.type.name() + (named.field.empty() ? "" : '.' + named.field)};
}

py::list writes_to(const BuiltModel& built, const std::string& path, py::handle place,
                   py::handle target, std::optional<std::uint64_t> tick,
                   std::optional<std::size_t> limit) {
    const auto [row, field] = row_and_path(place, target);
    std::vector<Write> writes;
    {
        const py::gil_scoped_release others_may_run;
        const Archive replay = Archive::open(path);
        Playback playback{replay, built.model.rules(), {.threads = threads_for(built)}};
        playback.seek(tick.value_or(replay.last_tick()));
        writes =
            frontend::Place{playback, row, field}.why(playback, {tick, limit.value_or(SIZE_MAX)});
    }
    py::list all;
    for (const Write& write : writes) {
        const auto cause = [&](Cause::Kind kind) {
            return to_python(write.cause.kind == kind ? ValueView{write.cause.value} : ValueView{});
        };
        all.append(py::make_tuple(write.tick, to_python(write.before), to_python(write.after),
                                  write.stage, write.step, write.system, write.rule,
                                  frontend::source_text(write.file, write.line),
                                  to_python(write.actor), cause(Cause::Kind::action),
                                  cause(Cause::Kind::event), cause(Cause::Kind::operation)));
    }
    return all;
}

#ifdef TAKT_WITH_SERVER
/// The explorer's thread takes the GIL to run rules, so it is released whenever that is waited for.
class Exploring {
public:
    Exploring(const py::list& models, const std::vector<std::string>& paths, std::uint16_t port,
              std::uint64_t seed,
              const std::vector<std::pair<std::string, std::string>>& parameters) {
        const auto& first = models[0].cast<const BuiltModel&>();
        std::vector<ExploredReplay> replays;
        replays.reserve(paths.size());
        for (const std::string& path : paths) {
            replays.push_back(
                {Archive::open(path), models[replays.size()].cast<const BuiltModel&>().model});
        }
        std::vector<Setting> settings;
        settings.reserve(parameters.size());
        for (const auto& [name, value] : parameters) {
            settings.push_back({name, value});
        }
        const py::gil_scoped_release others_may_run;
        const ExplorerOptions options{port, threads_for(first), seed,
                                      parameters_with(first.model, settings)};
        explorer_ = replays.empty() ? std::make_unique<Explorer>(first.model, options)
                                    : std::make_unique<Explorer>(replays, options);
        url = explorer_->url();
    }

    void stop() {
        std::unique_ptr<Explorer> stopping = std::move(explorer_);
        const py::gil_scoped_release others_may_run;
        stopping.reset();
    }

    std::string url;

private:
    std::unique_ptr<Explorer> explorer_;
};
#endif

}  // namespace

void bind_explaining(py::module_& module) {
    module.def("why", writes_to);
#ifdef TAKT_WITH_SERVER
    py::class_<Exploring>(module, "Exploring")
        .def(py::init<const py::list&, const std::vector<std::string>&, std::uint16_t,
                      std::uint64_t, const std::vector<std::pair<std::string, std::string>>&>())
        .def_readonly("url", &Exploring::url)
        .def("stop", &Exploring::stop);
#endif
}

}  // namespace takt::python
