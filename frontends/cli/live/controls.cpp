#include "cli/live/controls.hpp"

namespace takt::frontend {
namespace {

/// What goes wrong in the model's metrics or its test for the end, which would stop the run. Else
/// empty.
std::string fault_in_measuring(const Model& model, const World& world) {
    try {
        static_cast<void>(model.measure(world));
        static_cast<void>(model.has_ended(world));
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

}  // namespace

// Each tick that is kept may hold a copy of every row.
Controls::Controls(Simulation& simulation, const RunArguments& arguments)
    : sim{simulation}, options_{arguments.options} {
    if (arguments.live) {
        history_.emplace(
            sim, std::clamp<std::size_t>(10'000'000 / (sim.world().entity_count() + 1), 10, 1000));
    }
}

ReloadReport Controls::reload(const ReloadRequest& request) {
    return sim.reload_now(
        request, [this, model = sim.model(), &world = sim.world()](const Simulation& next) {
            check_files(*model, *next.model());
            if (fault_in_measuring(*model, world).empty()) {
                if (const std::string fault = fault_in_measuring(*next.model(), next.world());
                    !fault.empty()) {
                    throw Error{fault};
                }
            }
        });
}

void Controls::check_files(const Model& before, const Model& after) const {
    const auto refuse_if = [](bool differs, const char* option, const std::string& what) {
        if (differs) {
            throw Error{"a run with " + (option + (" cannot change " + what))};
        }
    };

    refuse_if(options_.metrics && before.metric_names() != after.metric_names(), "--metrics",
              "the names of its metrics");
    refuse_if(!options_.shocks.empty() && before.defaults().type() != after.defaults().type(),
              "--at", "the names or types of its parameters");
    for (const Type& action : options_.inputs ? before.schedule().actions() : std::vector<Type>{}) {
        refuse_if(std::ranges::count(after.schedule().actions(), action) == 0, "--inputs",
                  "the action " + action.name());
    }
    for (const auto& [option, files] :
         {std::pair{"--panel", &options_.panels}, {"--events", &options_.events}}) {
        for (const TypeFile& file : *files) {
            const std::string& name = file.type;
            const auto type_in = [&](const Model& model) {
                return Simulation{model.rules(), {.logger = silent_logger()}}.find_type(name);
            };
            refuse_if(type_in(before) != type_in(after), option, name);
        }
    }
}

void Controls::rewind(std::uint64_t tick) {
    if (options_.inputs || options_.metrics || !options_.panels.empty() ||
        !options_.shocks.empty()) {
        throw Error{"a run with --inputs, --metrics, --panel or --at cannot go back"};
    }
    if (options_.rejections || !options_.events.empty()) {
        throw Error{"a run with --rejections or --events cannot go back"};
    }
    options_.record ? history_->rewind_recording(tick, *options_.record) : history_->rewind(tick);
    paused = true;
    steps = 0;
}

}  // namespace takt::frontend
