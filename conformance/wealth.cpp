// Under random exchange, money takes an exponential distribution (Dragulescu and Yakovenko, 2000),
// whose Gini coefficient is 1/2.

#include "published.hpp"

int main() {
    const takt::Model model = takt::models::wealth();
    takt::Simulation sim = model.start({.seed = 1});
    published::compare("Gini at the start", published::metric(model, sim.world(), 0), 0, 0);
    double sum = 0;
    for (int sample = -10; sample != 10; ++sample) {  // The first thousand ticks let it settle.
        for (int tick = 0; tick != 100; ++tick) {
            sim.tick();
        }
        sum += sample >= 0 ? published::metric(model, sim.world(), 0) : 0;
    }
    published::compare("mean Gini", sum / 10, 0.5, 0.02);
    published::compare("coins", published::metric(model, sim.world(), 1), 10'000, 0);
}
