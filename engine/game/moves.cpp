#include "game/moves.hpp"

#include "simulation/simulation_state.hpp"
#include "text/words.hpp"

namespace takt::detail {
namespace {

/// Every value of a record of booleans and enumerations. None if it is anything else, or there are
/// too many.
std::vector<Value> all_values(const Type& action) {
    constexpr std::size_t most = 256;
    std::vector<Value> values{Value{action}};
    for (const Member& field : info_of(action).members) {
        const std::vector<std::string> names =
            field.type->kind == Kind::boolean       ? std::vector<std::string>{"false", "true"}
            : field.type->kind == Kind::enumeration ? names_of(field.type->members)
                                                    : std::vector<std::string>{};
        if (names.size() * values.size() > most) {
            return {};
        }
        for (const Value& partial : std::exchange(values, {})) {
            for (const std::string& name : names) {
                values.emplace_back(partial).edit()[field.name].parse(name);
            }
        }
    }
    return values;
}

}  // namespace

std::vector<Value> options_in(const Plan& plan, const World& world, Entity player) {
    const std::vector<GameRules::Lister>& listers = plan.settings.game.listers;
    std::vector<Value> options;
    for (const Type& action : plan.actions) {
        const auto lister = std::ranges::find(listers, action, &GameRules::Lister::action);
        std::ranges::move(
            lister == listers.end() ? all_values(action) : lister->list(world, player),
            std::back_inserter(options));
    }
    return options;
}

bool attempt(Simulation& sim, Entity player, ValueView action, Duration elapsed, Played* played) {
    const World before = sim.world();
    sim.submit(player, action);
    const TickReport& report = sim.tick(elapsed);
    const bool ticked = report.accepted_sets != 0 || !report.events.empty();
    if (played != nullptr) {
        *played = {report.receipts.back(), ticked, report.events, report.failures};
    }
    if (!ticked) {
        state_of(sim).go_back_to(before);
    }
    return report.receipts.back().accepted;
}

Simulation quiet_fork(const Simulation& sim) {
    Simulation fork = sim.fork();
    state_of(fork).options = SimulationState::for_rerun(state_of(sim).options);
    return fork;
}

}  // namespace takt::detail
