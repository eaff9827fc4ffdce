// Two lockstep peers, one with a planted bug: the desync is found and traced to its tick and field.
#include <takt/takt.hpp>

#include <iostream>

struct Unit {
    std::int32_t x, health;
};
struct March {
    std::int32_t steps;
};
TAKT_DESCRIBE(Unit, x, health)
TAKT_DESCRIBE(March, steps)

// Past `swamp`, a unit loses one health a tick.
static takt::Simulation start(std::int32_t swamp) {
    takt::Schedule schedule;
    schedule.translate("march", [](takt::UpdateSet& set, takt::Entity unit, const March& march) {
        set.add(unit, &Unit::x, march.steps);
    });
    schedule.each("sicken", takt::Stage::late,
                  [=](Unit& unit) { unit.health -= unit.x > swamp ? 1 : 0; });
    takt::Simulation sim{schedule};
    sim.spawn("knight", Unit{0, 100});
    sim.spawn("scout", Unit{0, 100});
    return sim;
}

int main() {
    // The bug: the right peer's swamp starts one step early. The scout is on x = 20 in tick 10.
    takt::Lockstep left{start(20), {.player = 0, .players = 2, .input_delay = 0, .prediction = 8}};
    takt::Lockstep right{start(19), {.player = 1, .players = 2, .input_delay = 0, .prediction = 8}};
    for (int frame = 1; frame <= 30 && !(left.desync() && right.desync()); ++frame) {
        left.submit(left.world().find("knight"), March{1});
        right.submit(right.world().find("scout"), March{2});
        left.advance();
        right.advance();
        if (frame % 3 == 0) {  // A slow link, so that both predict and roll back.
            left.receive(right.message());
            right.receive(left.message());
        }
    }
    for (const takt::Lockstep* peer : {&left, &right}) {
        std::cout << "agreed up to tick " << *peer->agreed_tick() << ", differs from player "
                  << peer->desync()->player << " in tick " << peer->desync()->tick << '\n';
    }
    std::cout << "advances: " << std::boolalpha << left.advance() << '\n';

    const takt::Comparison result = takt::diff(takt::Archive::from_bytes(left.desync_replay()),
                                               takt::Archive::from_bytes(right.desync_replay()));
    const takt::Divergence& found = result.divergence.value();
    std::cout << "tick " << found.tick << ", system " << found.author.value().system << '\n';
    for (const takt::Difference& field : found.fields) {
        std::cout << field.type << '.' << field.field << " of " << field.row << ": " << *field.first
                  << " against " << *field.second << '\n';
    }
}
