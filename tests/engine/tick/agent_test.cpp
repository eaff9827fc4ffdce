#include "support/toys.hpp"

namespace test {
namespace {

struct Wolf {
    std::int32_t tries = 0;
    std::string heard;
};
TAKT_DESCRIBE(Wolf, tries, heard)

struct Sheep {};
TAKT_DESCRIBE(Sheep)

struct Eat {
    Entity sheep;
};
TAKT_DESCRIBE(Eat, sheep)

struct Howl {};
TAKT_DESCRIBE(Howl)

struct Sight {
    Entity nearest;
};

Schedule pasture() {
    Schedule schedule;
    schedule.provide("sight", [](Context& ctx) {
        Sight sight;
        ctx.each([&](Entity sheep, const Sheep&) { sight.nearest = sheep; });
        return sight;
    });
    schedule.agent(
        "wolf", Stage::update, [](Wolf& memory, takt::Given<Sight> sight, takt::Receipts receipts) {
            ++memory.tries;
            memory.heard.clear();
            for (const takt::AgentReceipt& receipt : receipts) {
                memory.heard += to_string(receipt.code) + ' ' + to_string(receipt.result) + ';';
            }
            using Actions = std::vector<std::variant<Eat, Howl>>;
            return sight->nearest ? Actions{Eat{sight->nearest}, Howl{}} : Actions{};
        });
    schedule.translate(
        "fatten", [](UpdateSet& set, Entity wolf, const Eat&) { set.add(wolf, &Purse::coins, 1); });
    schedule.translate("kill", [](UpdateSet& set, const Eat& eat) { set.destroy(eat.sheep); });
    schedule.action("howl",
                    [](takt::Staged& staged, const Howl&) { return staged.count<Sheep>(); });
    return schedule;
}

TEST_CASE("two wolves cannot eat one sheep, and each keeps its memory and learns what happened") {
    Simulation sim{pasture()};
    const Entity first = sim.spawn(Wolf{}, Purse{0});
    const Entity second = sim.spawn(Wolf{}, Purse{0});
    sim.spawn(Sheep{});
    CHECK(sim.tick().rejections.at(0).actor == second);
    CHECK(sim.world().get<Purse>(first).coins == 1);
    CHECK(sim.world().get<Purse>(second).coins == 0);
    CHECK(sim.world().get<Wolf>(second).tries == 1);

    Simulation twin = sim.fork();
    for (Simulation* each : {&sim, &twin}) {
        each->tick();
        CHECK(each->world().get<Wolf>(first).heard == "none ;none 0;");
        CHECK(each->world().get<Wolf>(second).heard == "gone ;none 0;");
        each->tick();
        CHECK(each->world().get<Wolf>(second).heard.empty());
    }
    CHECK(sim.hash() == twin.hash());
}

TEST_CASE("a newborn does not inherit the receipts of the agent whose index it takes") {
    Bench bench{pasture()};
    const Entity old = bench.sim.spawn(Wolf{}, Purse{0});
    bench.sim.spawn(Sheep{});
    bench.run({});
    bench.edit([&](UpdateSet& set) { set.destroy(old); });
    const Entity cub = bench.sim.spawn(Wolf{}, Purse{0});
    bench.run({});
    CHECK(cub.index == old.index);
    CHECK(bench.world().get<Wolf>(cub).heard.empty());
}

TEST_CASE("a submitted action takes an agent's path, and a dead actor's gets a receipt too") {
    Bench bench{pasture()};
    const Entity player = bench.sim.spawn(Purse{0});
    const Entity ghost = bench.sim.spawn(Purse{0});
    const Entity sheep = bench.sim.spawn(Sheep{});
    bench.sim.submit(ghost, Howl{});
    bench.sim.submit(player, Eat{sheep});
    bench.edit([&](UpdateSet& set) { set.destroy(ghost); });
    CHECK(bench.run({}) == Codes{Code::gone, Code::none});
    CHECK(bench.coins(player) == 1);
    CHECK(bench.run({}).empty());
}

}  // namespace
}  // namespace test
