// A system that the optimiser proves unable to throw rewrites its rows in place. One that throws,
// however rarely or indirectly, must still lose all that it did.
#include <takt/takt.hpp>

#include <iostream>
#include <stdexcept>

namespace {

struct Count {
    std::int32_t number;
};
TAKT_DESCRIBE(Count, number)

struct Length {
    takt::Fixed metres;
};
TAKT_DESCRIBE(Length, metres)

}  // namespace

int main() {
    takt::Schedule schedule;
    schedule.each("safe", takt::Stage::input, [](Count& count) { count.number += 1; });
    schedule.each("throws", takt::Stage::update, [](Count& count) {
        count.number *= 10;
        if (count.number == 80) {
            throw std::runtime_error{"eighty"};
        }
    });
    schedule.each("overflows", takt::Stage::late, [](Length& length) { length.metres *= 1000; });

    takt::Simulation sim{schedule};
    const takt::Entity first = sim.spawn(Count{1}, Length{1});
    for (int i = 0; i != 1000; ++i) {
        sim.spawn(Count{1}, Length{1});
    }
    sim.spawn(Count{7}, Length{5'000'000});

    for (int tick = 0; tick != 2; ++tick) {
        for (const takt::Explanation& failure : sim.tick().failures) {
            std::cout << failure.reason << " for " << failure.actor << '\n';
        }
        std::cout << sim.world().get<Count>(first).number << ' '
                  << sim.world().get<Length>(first).metres << '\n';
    }
}
