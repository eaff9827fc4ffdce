#include "game/moves.hpp"

#include "simulation/simulation_state.hpp"

#include <takt/json.hpp>
#include <takt/text.hpp>

namespace takt::detail {
namespace {

/// Returns every possible value of a record of booleans and enumerations. Returns no values if the
/// record has any other field, or if there would be more than 256.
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

const GameRules::ActionLister* lister_of(const Plan& plan, const TypeInfo& action) {
    for (const GameRules::ActionLister& lister : plan.settings.game.listers) {
        if (info_of(lister.action) == action) {
            return &lister;
        }
    }
    return nullptr;
}

}  // namespace

std::vector<Entity> players_in(const Plan& plan, const World& world) {
    if (plan.settings.game.players) {
        return plan.settings.game.players(world);
    }
    std::vector<Entity> named;
    world.each([&](Entity entity) {
        if (!world.name_of(entity).empty()) {
            named.push_back(entity);
        }
    });
    return named;
}

std::vector<Value> options_in(const Plan& plan, const World& world, Entity player) {
    std::vector<Value> options;
    for (const Type& action : plan.actions) {
        const GameRules::ActionLister* lister = lister_of(plan, info_of(action));
        std::vector<Value> more =
            lister == nullptr ? all_values(action) : lister->list(world, player);
        if (options.empty()) {
            options = std::move(more);
        } else {
            std::ranges::move(more, std::back_inserter(options));
        }
    }
    return options;
}

bool is_listed_exactly(const Plan& plan, const TypeInfo& action) {
    const GameRules::ActionLister* lister = lister_of(plan, action);
    return lister != nullptr && lister->is_exact;
}

bool play_if_legal(Simulation& sim, Entity player, ValueView action) {
    SimulationState& state = state_of(sim);
    state.require_translated(info_of(action));
    if (!is_listed_exactly(*state.plan, info_of(action)) && !state.would_accept({player, action})) {
        return false;
    }
    state.queue.add(player, action);
    const Receipt& receipt = sim.tick(Duration::zero()).receipts.back();
    if (!receipt.accepted && is_listed_exactly(*state.plan, info_of(action))) {
        throw Error{info_of(action).name + ' ' + to_json(action) +
                    " is listed as legal, but was rejected: " + receipt.reason +
                    ". Mend the list, or give it as candidates"};
    }
    return receipt.accepted;
}

PlayResult attempt(Simulation& sim, Entity player, ValueView action, Duration elapsed) {
    const World before = sim.world();
    sim.submit(player, action);
    const TickReport& report = sim.tick(elapsed);
    const bool ticked = report.accepted_sets != 0 || !report.events.empty();
    PlayResult played{report.receipts.back(), ticked, report.events, report.failures};
    if (!ticked) {
        state_of(sim).go_back_to(before);
    }
    return played;
}

Simulation quiet_fork(const Simulation& sim) {
    Simulation fork = sim.fork();
    state_of(fork).options = SimulationState::for_rerun(state_of(sim).options);
    return fork;
}

}  // namespace takt::detail
