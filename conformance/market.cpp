// The efficiencies that Gode and Sunder (1993) report for two of their markets. The figures come by
// way of a secondary source, and the values and costs were read off the paper's plots.

#include "published.hpp"

namespace {

using Prices = std::vector<std::int64_t>;

double efficiency(const char* traders, const Prices& values, const Prices& costs) {
    const takt::Model model = takt::models::double_auction();
    takt::Value parameters = model.defaults();
    parameters.edit()["traders"].parse(traders);
    parameters.edit()["values"].as<Prices>() = values;
    parameters.edit()["costs"].as<Prices>() = costs;
    takt::Simulation sim = model.start({.seed = 1}, parameters);
    while (!model.has_ended(sim.world())) {
        sim.tick();
    }
    std::cout << sim.world().tick() << " ticks, ";
    return published::metric(model, sim.world(), 0);
}

void compare(const Prices& values, const Prices& costs, double unconstrained, double constrained) {
    published::compare("unconstrained", efficiency("zi-u", values, costs), unconstrained, 2);
    published::compare("constrained", efficiency("zi-c", values, costs), constrained, 2);
}

}  // namespace

int main() {
    compare({102, 97, 92, 87, 82, 77}, {34, 46, 58, 70, 82, 94}, 90.0, 99.9);
    compare({133, 95, 90}, {90, 95, 100}, 76.7, 99.0);
}
