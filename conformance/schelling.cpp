// How many are content in a random town follows from the hypergeometric distribution. Schelling
// (1971) found that moving then segregates far more than anyone asks for: here, 8 of 24 neighbours.

#include "published.hpp"

#include <takt/grid.hpp>

#include <set>

namespace {

/// The chance that at least 8 of so many cells hold one of an agent's 3,999 like among 9,999 cells.
double chance_of_content(int cells) {
    double chance = 0;
    double ways = 1;
    for (int like = 0; like <= cells; ++like) {
        double one_way = 1;
        for (int i = 0; i != cells; ++i) {
            one_way *= (i < like ? 3999.0 - i : 6000.0 - (i - like)) / (9999 - i);
        }
        chance += like >= 8 ? ways * one_way : 0;
        ways = ways * (cells - like) / (like + 1);
    }
    return chance;
}

double percent_content_at_random() {
    const auto span = [](int at) { return std::min(at + 2, 99) - std::max(at - 2, 0) + 1; };
    double sum = 0;
    for (int cell = 0; cell != 10'000; ++cell) {
        sum += chance_of_content(span(cell % 100) * span(cell / 100) - 1);
    }
    return sum / 100;
}

}  // namespace

int main() {
    const takt::Model model = takt::models::schelling();
    takt::Simulation sim = model.start({.seed = 1});
    published::compare("content at the start", published::metric(model, sim.world(), 0),
                       percent_content_at_random(), 2);
    published::compare("like neighbours at the start", published::metric(model, sim.world(), 1), 50,
                       1);
    std::size_t fewest_cells = SIZE_MAX;
    for (int tick = 0; tick != 20; ++tick) {
        sim.tick();
        std::set<std::pair<int, int>> cells;
        sim.world().each([&](const takt::grid::Cell& cell) { cells.emplace(cell.x, cell.y); });
        fewest_cells = std::min(fewest_cells, cells.size());
    }
    std::cout << "8000 agents always fill " << fewest_cells << " cells\n";
    published::compare("content at the end", published::metric(model, sim.world(), 0), 100, 2);
    std::cout << "like neighbours at the end are "
              << (published::metric(model, sim.world(), 1) > 2 * 100.0 * 8 / 24 ? "" : "NOT ")
              << "over twice what is asked\n";
}
