#include "models.hpp"

#include <algorithm>

namespace takt::models {
namespace {

struct Society {
    std::int64_t agents = 1000;
    std::int64_t coins = 10;
};
TAKT_DESCRIBE(Society, agents, coins)

struct Purse {
    std::int64_t coins = 0;
};
TAKT_DESCRIBE(Purse, coins)

constexpr std::int64_t max_coins = 1'000'000'000;

/// A derived view of the tick's payments, netted for each agent. Each payer already has its coin in
/// the snapshot, so no payment depends on another or can be rejected. Payments therefore need no
/// update sets of their own.
class Payments {
public:
    explicit Payments(const Reader& world) {
        const std::size_t agents = world.count<Purse>();
        std::vector<std::int16_t> by_rank(agents);
        Rng rng = world.common_rng("payments");
        std::size_t payer = 0;
        world.each([&](const Purse& purse) {
            if (purse.coins > 0 && agents > 1) {
                const std::size_t other = rng.uniform(0U, agents - 2);
                --by_rank[payer];
                ++by_rank[other + (other >= payer ? 1 : 0)];
            }
            ++payer;
        });
        net_.resize(agents);
        auto net = by_rank.begin();
        world.each([&](Entity agent, const Purse& /*unused*/) {
            if (agent.index >= net_.size()) {
                net_.resize(2 * std::size_t{agent.index});
            }
            net_[agent.index] = *net++;
        });
    }

    [[nodiscard]] std::int32_t net_of(Entity agent) const { return net_[agent.index]; }

private:
    std::vector<std::int16_t> net_;  ///< By entity index. Coins received are Poisson, mean <= 1.
};

std::int64_t total_of(const World& world) {
    std::int64_t total = 0;
    world.each([&](const Purse& purse) { total += purse.coins; });
    return total;
}

/// Returns the Gini coefficient: half the mean difference between two agents, divided by the mean.
double gini_of(const World& world) {
    std::vector<std::int64_t> coins;
    coins.reserve(world.count<Purse>());
    world.each([&](const Purse& purse) { coins.push_back(purse.coins); });
    std::ranges::sort(coins);
    const auto count = static_cast<double>(coins.size());
    double differences = 0;
    double rank = 0;
    for (const std::int64_t each : coins) {
        differences += (2 * ++rank - count - 1) * static_cast<double>(each);
    }
    const auto total = static_cast<double>(total_of(world));
    return total == 0 ? 0 : differences / (count * total);
}

}  // namespace

Model wealth() {
    Model model{"wealth", "Each tick, every agent that has a coin pays one to a random other."};
    model.parameters(Society{}, [](const Society& society) {
        check_range("agents", society.agents, 1, 100'000'000);
        check_range("coins", society.coins, 0, max_coins);
    });
    model.help("agents", "how many there are", Read::at_start);
    model.help("coins", "what each starts with", Read::at_start);

    model.schedule()
        .each("pay", Stage::update,
              [](Entity self, Purse& purse, const Context& ctx) {
                  purse.coins += ctx.derived<Payments>().net_of(self);
              })
        .reads<>();
    model.schedule().invariant("no debt", [](const Purse& purse) { return purse.coins >= 0; });
    model.schedule().on_init<Purse>([](UpdateSet& set, Entity agent, const Purse& purse) {
        set.require(purse.coins <= max_coins, "an agent starts with at most 1,000,000,000 coins");
        set.insert(agent, purse);
    });

    model.population([](Simulation& sim) {
        const auto society = sim.world().resource<Society>();
        for (std::int64_t i = 0; i != society.agents; ++i) {
            sim.spawn(Purse{society.coins});
        }
    });
    model.metric("gini", gini_of,
                 {"", "Inequality, from 0 if all hold the same to 1 if one holds all."});
    model.metric("total", total_of, {"coins", "What all agents hold together."});
    return model;
}

}  // namespace takt::models
