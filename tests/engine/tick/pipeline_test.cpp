#include "support/toys.hpp"

namespace test {
namespace {

std::int64_t coins_of(const Purse& purse) {
    return purse.coins;
}

void store(std::int64_t coins, Entity entity, Context& ctx) {
    ctx.propose().set(entity, Purse{coins});
}

TEST_CASE("each step of a pipeline sees all that the step before it did") {
    Schedule schedule;
    schedule.pipeline("rotate", Stage::update, coins_of)
        .without<Ping>()
        .batch_size(100)
        .scatter(store)
        .step([](std::span<std::int64_t> batch) {
            for (std::int64_t& coins : batch) {
                coins *= 2;
            }
        })
        .step(
            [](std::span<std::int64_t> batch, std::span<const std::int64_t> all, takt::Task task) {
                for (std::size_t i = 0; i != batch.size(); ++i) {
                    batch[i] = all[(task.index * 100 + i + 150) % all.size()];
                }
            });
    Simulation sim{schedule, threaded(GENERATE(1U, 8U))};
    CHECK(turns_of(sim.tick()) == "rotate:no_match");
    for (std::int64_t i = 0; i != 4550; ++i) {
        sim.spawn(Purse{i});
        sim.spawn(Purse{-1}, Ping{});
    }
    CHECK(sim.tick().accepted_sets == 4550);
    int wrong = 0;
    sim.world().each([&](Entity entity, const Purse& purse) {
        const std::int64_t rotated = 2 * ((std::int64_t{entity.index} / 2 + 150) % 4550);
        wrong += purse.coins == (entity.index % 2 == 0 ? rotated : -1) ? 0 : 1;
    });
    CHECK(wrong == 0);
}

TEST_CASE("a throw in any part of a pipeline loses all its proposals, and keeps its backlog") {
    int failing = GENERATE(0, 1, 2);
    const auto fail_in = [&](int part) {
        if (part == failing) {
            throw std::runtime_error{"part " + std::to_string(part)};
        }
    };
    Schedule schedule;
    schedule
        .pipeline("tax", Stage::update,
                  [&](const Purse& purse) {
                      fail_in(0);
                      return purse.coins;
                  })
        .added<Purse>()
        .step([&](std::span<std::int64_t>) { fail_in(1); })
        .scatter([&](std::int64_t coins, Entity entity, Context& ctx) {
            store(coins - 1, entity, ctx);
            fail_in(entity.index == 1 ? 2 : 3);
        });
    Bench bench{schedule};
    const Entity ann = bench.sim.spawn(Purse{5});
    const Entity bob = bench.sim.spawn(Purse{5});
    const takt::Explanation failure = bench.sim.tick().failures.at(0);
    CHECK(failure.detail == "part " + std::to_string(failing));
    CHECK(failure.actor == std::array{ann, Entity{}, bob}.at(static_cast<std::size_t>(failing)));
    CHECK(bench.coins(ann) == 5);
    failing = -1;
    CHECK(turns_of(bench.sim.tick()) == "tax");
    CHECK(turns_of(bench.sim.tick()) == "tax:no_change");
    CHECK(bench.coins(ann) == 4);
}

TEST_CASE("only the scatter of a pipeline proposes") {
    Schedule schedule;
    schedule.pipeline("eager", Stage::update, coins_of)
        .step([](std::span<std::int64_t>, Context& ctx) { ctx.propose(); })
        .scatter(store);
    Simulation sim{schedule, quiet()};
    sim.spawn(Purse{});
    CHECK_CONTAINS(sim.tick().failures.at(0).detail, "a pipeline does so in its scatter");
}

struct Interest {
    using Item = std::unique_ptr<std::int64_t>;

    static void configure(takt::SystemBuilder& builder) {
        builder.name("interest").step([](std::span<Item> batch) { *batch.front() += 1; });
    }
    static Item gather(const Purse& purse) { return std::make_unique<std::int64_t>(purse.coins); }
    void execute(std::span<Item> batch) const { *batch.front() *= factor; }
    static void scatter(const Item& item, Entity entity, Context& ctx) {
        store(*item, entity, ctx);
    }

    std::int64_t factor;
};

TEST_CASE("a class with a gather is a pipeline, whose execute is the first step") {
    Schedule schedule;
    schedule.add(Interest{3});
    Bench bench{schedule};
    const Entity ann = bench.sim.spawn(Purse{5});
    bench.sim.tick();
    CHECK(bench.coins(ann) == 5 * 3 + 1);
}

}  // namespace
}  // namespace test
