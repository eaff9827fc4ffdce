// Hashes that must never change, beside values that can be checked by hand. They cover the
// generator, every distribution, takt::math, a vectorised 2-D rotation and the world hash.
#include <takt/takt.hpp>

#include <cmath>
#include <iomanip>
#include <iostream>

namespace {

struct Spot {
    double x, y;
};
TAKT_DESCRIBE(Spot, x, y)

struct Draws {
    std::vector<double> reals;
    std::vector<std::int32_t> deck;
    takt::Fixed fixed;
    takt::Decimal<4> money;
};
TAKT_DESCRIBE(Draws, reals, deck, fixed, money)

struct Tally : takt::Table<Tally, std::uint64_t, std::string> {};
TAKT_DESCRIBE(Tally)

void draw(Draws& row, takt::Entity self, takt::Context& ctx) {
    namespace math = takt::math;
    takt::Rng& rng = ctx.rng();
    const double x = rng.normal(0, 30);
    const double y = rng.exponential(0.5);
    row.reals = {x,
                 y,
                 rng.uniform(),
                 math::sin(x),
                 math::cos(x * 1e9),
                 math::atan2(y, x),
                 math::exp(x),
                 math::log(y),
                 math::pow(y, x)};
    row.deck = {1, 2, 3, 4, 5, 6, 7, rng.uniform(-9, 9), rng.chance(0.5) ? 1 : 0};
    rng.shuffle(row.deck);
    row.fixed = takt::Fixed::from_double(x) * 3 / 7;
    row.money = (row.money + row.deck[0]) / 3;
    ctx.propose().insert(Tally::row(rng.weighted(std::array{1.0, 2.0, 3.0}) + 3 * ctx.tick()),
                         to_string(self));
}

}  // namespace

int main() {
    constexpr int steps = 12;
    const double angle = 2 * 3.141592653589793 / steps;
    takt::Schedule schedule;
    schedule.each("rotate", takt::Stage::fixed,
                  [c = takt::math::cos(angle), s = takt::math::sin(angle)](Spot& spot) {
                      spot = {c * spot.x - s * spot.y, s * spot.x + c * spot.y};
                  });
    schedule.each("draw", takt::Stage::update, draw);
    schedule.shuffled(takt::Stage::update);

    for (const unsigned threads : {1U, 2U, 8U}) {
        takt::Simulation sim{schedule, {.seed = {1, 2}, .threads = threads}};
        const takt::Entity first = sim.spawn("first", Spot{1000, 0});
        for (int i = 0; i != 9000; ++i) {
            i % 50 == 0 ? sim.spawn(Draws{}) : sim.spawn(Spot{i * 0.1, 1.0 / (i + 1)});
        }
        std::cout << "threads " << threads << '\n';
        for (int tick = 1; tick <= steps; ++tick) {
            sim.tick();
            if (tick % 3 == 0) {
                const Spot spot = sim.world().get<Spot>(first);
                std::cout << "at " << std::lround(spot.x) << ',' << std::lround(spot.y) << " rows "
                          << sim.world().table<Tally>().size() << " hash " << std::hex
                          << std::setw(16) << std::setfill('0') << sim.hash() << std::dec << '\n';
            }
        }
    }
}
