// A program that shares types, rules and a world with a library whose symbols are hidden.

#include "hidden_library.hpp"

#include <takt/grid.hpp>
#include <takt/turns.hpp>

#include <iostream>

int main() {
    takt::Schedule schedule;
    add_rules(schedule);
    schedule.each("earn", takt::Stage::update,
                  [](Purse& purse, takt::Given<takt::grid::Neighbours> around) {
                      purse.coins += static_cast<std::int64_t>(around->size());
                  });
    takt::Simulation sim{schedule};
    set_up(sim);
    const takt::Entity ann = sim.world().find("ann");
    sim.submit(ann, Tip{3});
    sim.submit(ann, Tip{30});
    const takt::TickReport& report = sim.tick();
    takt::Simulation loaded{schedule};
    loaded.load(takt::Archive::from_bytes(sim.save()));
    std::cout << sim.world().has<Purse>(ann) << ' ' << sim.world().get<Purse>(ann).notes.at(0)
              << ' ' << coins_of(loaded.world(), ann) << ' '
              << report.receipts[0].result.as<std::int64_t>() << ' ' << report.receipts[1].reason
              << ' ' << report.events.at(0).value.as<Tip>().coins << ' '
              << takt::turns::next_deadline(sim.world()).has_value();
    try {
        coins_of(sim.world(), {});
    } catch (const takt::Error&) {
        std::cout << " caught\n";
    }
}
