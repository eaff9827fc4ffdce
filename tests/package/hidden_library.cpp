#include "hidden_library.hpp"

#include <takt/grid.hpp>
#include <takt/turns.hpp>

void add_rules(takt::Schedule& schedule) {
    takt::grid::add(schedule);
    takt::turns::add(schedule);
    schedule.invariant("no overdraft", [](const Purse& purse) { return purse.coins >= 0; });
    schedule.action("tip", [](takt::Staged& staged, takt::Entity actor, const Tip& tip) {
        staged.subtract(actor, &Purse::coins, tip.coins);
        staged.emit(tip);
        return tip.coins;
    });
}

void set_up(takt::Simulation& sim) {
    sim.set_resource(takt::grid::Grid{4, 4});
    sim.apply(takt::turns::Begin{{sim.spawn("ann", Purse{10, {"a"}}, takt::grid::Cell{0, 0}),
                                  sim.spawn("bob", Purse{0, {}}, takt::grid::Cell{0, 1})}});
    sim.apply(takt::turns::SetDeadline{"turn", 1000});
}

std::int64_t coins_of(const takt::World& world, takt::Entity entity) {
    return world.get<Purse>(entity).coins;
}
