#include "cli/live/controls.hpp"

#include "cli/run_arguments.hpp"
#include "format/catalog.hpp"
#include "replay/recording.hpp"
#include "simulation/simulation_state.hpp"

namespace takt::detail {
namespace {

/// What goes wrong in the model's metrics or its test for the end, which would stop the run. Else
/// empty.
std::string fault_in_measuring(const Plan& plan, const World& world) {
    try {
        static_cast<void>(plan.settings.storage.model->measure(world));
        static_cast<void>(plan.settings.storage.model->has_ended(world));
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

}  // namespace

// Each tick that is kept may hold a copy of every row.
Controls::Controls(Simulation& simulation, const RunArguments& arguments)
    : sim{simulation}, arguments_{arguments} {
    if (arguments.live) {
        history_.emplace(
            sim, std::clamp<std::size_t>(10'000'000 / (sim.world().entity_count() + 1), 10, 1000));
    }
}

ReloadReport Controls::reload(const ReloadRequest& request) {
    return reload_now(state_of(sim), request,
                      [this, &state = state_of(sim)](const std::shared_ptr<const Plan>& plan,
                                                     const World& world) {
                          vet(state.plan, plan);
                          if (fault_in_measuring(*state.plan, state.world).empty()) {
                              if (const std::string fault = fault_in_measuring(*plan, world);
                                  !fault.empty()) {
                                  throw Error{fault};
                              }
                          }
                      });
}

void Controls::vet(const std::shared_ptr<const Plan>& from,
                   const std::shared_ptr<const Plan>& to) const {
    const auto refuse_if = [](bool differs, const char* option, const std::string& what) {
        if (differs) {
            throw Error{"a run with " + (option + (" cannot change " + what))};
        }
    };
    const Model& before = *from->settings.storage.model;
    const Model& after = *to->settings.storage.model;
    refuse_if(arguments_.metrics && before.metric_names() != after.metric_names(), "--metrics",
              "the names of its metrics");
    refuse_if(!arguments_.shocks.empty() && before.defaults().type() != after.defaults().type(),
              "--at", "the names or types of its parameters");
    for (const Type& action :
         arguments_.inputs ? before.schedule().actions() : std::vector<Type>{}) {
        refuse_if(to->of(info_of(action)).translators.empty(), "--inputs",
                  "the action " + action.name());
    }
    for (const auto& [option, files] :
         {std::pair{"--panel", &arguments_.panels}, {"--events", &arguments_.events}}) {
        for (const std::string& file : *files) {
            const std::string name = split_assignment(file, "").first;
            const World none;
            refuse_if(Catalog{from, *storage_of(none)}.search(name) !=
                          Catalog{to, *storage_of(none)}.search(name),
                      option, name);
        }
    }
}

void Controls::rewind(std::uint64_t tick) {
    if (arguments_.inputs || arguments_.metrics || !arguments_.panels.empty() ||
        !arguments_.shocks.empty()) {
        throw Error{"a run with --inputs, --metrics, --panel or --at cannot go back"};
    }
    if (arguments_.rejections || !arguments_.events.empty()) {
        throw Error{"a run with --rejections or --events cannot go back"};
    }
    arguments_.record ? rewind_recording(sim, *history_, tick, *arguments_.record)
                      : history_->rewind(tick);
    paused = true;
    steps = 0;
}

}  // namespace takt::detail
