#include "models.hpp"

#include <takt/grid.hpp>

namespace takt::models {
namespace {

using grid::Cell;

struct Town {
    std::int32_t agents = 8000;
    std::int32_t width = 100;
    std::int32_t height = 100;
    bool wraps = false;
    std::int32_t radius = 2;
    std::int32_t like = 8;
};
TAKT_DESCRIBE(Town, agents, width, height, wraps, radius, like)

struct Resident {
    std::int32_t group = 0;
};
TAKT_DESCRIBE(Resident, group)

void check_town(const Town& town) {
    check_range("width", town.width, 1, 10'000);
    check_range("height", town.height, 1, 10'000);
    check_range("agents", town.agents, 0, std::int64_t{town.width} * town.height);
    check_range("radius", town.radius, 1, 10'000);
    check_range("like", town.like, 0, INT32_MAX);
}

struct Company {
    std::int32_t like = 0;
    std::int32_t all = 0;
};

Company company_of(const Reader& world, Entity self, Cell cell, Resident resident) {
    const grid::Neighbours around = grid::within(world, cell, world.resource<Town>().radius, self);
    const auto residents = world.lookup<Resident>();
    Company company{0, static_cast<std::int32_t>(around.size())};
    for (const grid::Neighbour each : around) {
        if (const Resident* other = residents.try_get(each.entity)) {
            company.like += other->group == resident.group ? 1 : 0;
        }
    }
    return company;
}

// If several agents choose one cell, the first in the shuffled order moves and the rest stay.
void relocate(Entity self, const Cell& cell, const Resident& resident, Context& ctx) {
    if (company_of(ctx, self, cell, resident).like < ctx.resource<Town>().like) {
        if (const std::optional<Cell> empty = grid::random_empty_cell(ctx, ctx.rng())) {
            ctx.propose().apply(grid::MoveTo{self, *empty});
        }
    }
}

/// A derived view, so that the metrics share one pass.
struct Census {
    explicit Census(const Reader& world) {
        world.each([&](Entity self, const Cell& cell, const Resident& resident) {
            const Company company = company_of(world, self, cell, resident);
            residents += 1;
            content += company.like >= world.resource<Town>().like ? 1 : 0;
            like_pairs += company.like;
            pairs += company.all;
        });
    }

    double residents = 0;
    double content = 0;
    double like_pairs = 0;
    double pairs = 0;
};

std::optional<double> percent(double part, double whole) {
    return whole == 0 ? std::nullopt : std::optional{100 * part / whole};
}

// Agents are spawned cell by cell, so that neighbours lie close in memory too.
void settle_at_random(Simulation& sim) {
    const auto town = sim.world().resource<Town>();
    std::vector<std::optional<Resident>> homes;
    for (std::int32_t i = 0; i != town.width * town.height; ++i) {
        homes.push_back(i < town.agents ? std::optional{Resident{i % 2}} : std::nullopt);
    }
    sim.rng("homes").shuffle(homes);
    std::int32_t cell = 0;
    for (const std::optional<Resident>& resident : homes) {
        if (resident) {
            sim.apply(grid::MoveTo{sim.spawn(*resident), {cell % town.width, cell / town.width}});
        }
        ++cell;
    }
}

}  // namespace

Model schelling() {
    Model model{"schelling", "Two groups on a grid. Who has too few like neighbours moves."};
    model.parameters(Town{}, check_town);
    model.help("agents", "how many there are, half in each group", Read::at_start);
    model.help("width", "in cells", Read::at_start).help("height", "in cells", Read::at_start);
    model.help("wraps", "whether opposite edges meet", Read::at_start);
    model.help("radius", "how far a neighbour can be, by the king's move");
    model.help("like", "how many like neighbours make an agent content");

    Schedule& schedule = model.schedule();
    grid::add(schedule);
    schedule.each("relocate", Stage::update, relocate)
        .reads<Town, grid::Grid>()
        .writes<grid::MoveTo>();
    schedule.shuffled(Stage::update);

    model.setup([](Simulation& sim) {
        const auto town = sim.world().resource<Town>();
        sim.set_resource(grid::Grid{town.width, town.height, town.wraps, true});
    });
    model.population(settle_at_random);
    model.metric("content",
                 [](const World& world) {
                     return percent(world.derived<Census>().content,
                                    world.derived<Census>().residents);
                 },
                 {"%", "The share of residents with enough like neighbours."});
    model.metric("similarity",
                 [](const World& world) {
                     return percent(world.derived<Census>().like_pairs,
                                    world.derived<Census>().pairs);
                 },
                 {"%", "The share of neighbouring pairs that are alike."});
    return model;
}

}  // namespace takt::models
