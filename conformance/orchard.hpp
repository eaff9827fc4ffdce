#pragma once

// The model that wrote the files in format1/. It has every kind of field and every sort of state,
// and uses floats, a rotation, takt::math and every distribution. It must never change.

#include <takt/takt.hpp>

#include <boost/container/flat_map.hpp>

namespace orchard {

using takt::Context;
using takt::Entity;
using takt::Stage;

enum class Fruit : std::uint8_t { apple = 1, pear = 4 };
TAKT_DESCRIBE_ENUM(Fruit, apple, pear)

struct Bee {
    float x, y;
};
TAKT_DESCRIBE(Bee, x, y)

struct Tree {
    Fruit fruit = Fruit::apple;
    bool blooms = false;
    std::int32_t apples = 0;
    takt::Fixed height;
    std::array<double, 3> weather{};
    std::vector<std::uint8_t> rings;
    std::optional<std::int16_t> last_crop;
    std::variant<std::monostate, std::string, Entity> tag;
    boost::container::flat_map<std::uint16_t, std::int8_t> pests;
};
TAKT_DESCRIBE(Tree, fruit, blooms, apples, height, weather, rings, last_crop, tag, pests)

struct Till {
    takt::Decimal<2> cash;
    std::uint64_t picked;
    std::uint32_t felled;
};
TAKT_DESCRIBE(Till, cash, picked, felled)

struct Harvests : takt::Table<Harvests, std::string, std::int64_t> {};
TAKT_DESCRIBE(Harvests)

struct Pick {
    std::int32_t apples;
};
TAKT_DESCRIBE(Pick, apples)

inline Pick grow(Tree& tree, takt::Receipts receipts, Context& ctx) {
    namespace math = takt::math;
    takt::Rng& rng = ctx.rng();
    const double sun = rng.normal(0, 30);
    const double rain = rng.exponential(0.5);
    tree.weather = {math::sin(sun) + math::cos(sun * 1e9), math::atan2(rain, sun) * rng.uniform(),
                    math::pow(rain, math::log(1 + math::exp(sun / 30)))};
    tree.blooms = rng.chance(0.5);
    tree.fruit = rng.weighted(std::array{3.0, 1.0}) == 0 ? Fruit::apple : Fruit::pear;
    tree.height += takt::Fixed::from_double(rain) / 7;
    tree.rings = {1, 2, 3, 4, 5};
    rng.shuffle(tree.rings);
    tree.pests[static_cast<std::uint16_t>(ctx.tick() % 3)] =
        static_cast<std::int8_t>(rng.uniform(-9, 9));
    tree.apples += 3;
    if (!receipts.empty() && receipts[0].accepted) {
        tree.last_crop = receipts[0].result.as<std::int16_t>();
    }
    return {rng.uniform(1, 6)};
}

inline std::int16_t pick(takt::Staged& staged, Entity tree, const Pick& wanted) {
    staged.subtract(tree, &Tree::apples, wanted.apples);
    staged.add(takt::resource, &Till::cash, takt::Decimal<2>::parse("0.35") * wanted.apples);
    staged.emit(wanted);
    return static_cast<std::int16_t>(wanted.apples);
}

inline takt::Schedule rules() {
    takt::Schedule rules;
    rules.stores<Harvests>();
    const auto cos = static_cast<float>(takt::math::cos(0.3));
    const auto sin = static_cast<float>(takt::math::sin(0.3));
    rules.each("circle", Stage::fixed, [=](Bee& bee) {
        bee = {cos * bee.x - sin * bee.y, sin * bee.x + cos * bee.y};
    });
    rules.agent("grow", Stage::update, grow);
    rules.action("pick", pick).writes<Tree, Till>();
    rules.invariant("no phantom apples", [](const Tree& tree) { return tree.apples >= 0; });
    rules.shuffled(Stage::update);
    rules
        .system("count", Stage::late,
                [](takt::Events<Pick> picks, Context& ctx) {
                    for (const Pick& each : picks) {
                        ctx.propose().add(takt::resource, &Till::picked, each.apples);
                    }
                })
        .every(5);
    rules
        .each("mourn", Stage::late,
              [](takt::Change<Tree>, Context& ctx) {
                  ctx.propose().add(takt::resource, &Till::felled, 1);
              })
        .removed<Tree>()
        .every(5);
    return rules;
}

inline void plant(takt::Simulation& sim) {
    sim.set_resource(Till{});
    for (int i = 0; i != 40; ++i) {
        sim.spawn(Bee{static_cast<float>(i) / 3, 1 / static_cast<float>(i + 1)});
    }
    for (const char* name : {"elder", "", ""}) {
        sim.spawn(name, Tree{});
    }
}

/// Replaces the sapling in every fourth tick, lets the bees rest in the twelfth, and orders an
/// apple.
inline void tend(takt::Simulation& sim) {
    const std::uint64_t tick = sim.world().tick();
    if (tick % 4 == 0) {
        const Entity old = sim.world().find("sapling");
        static_cast<void>(sim.edit([&](takt::UpdateSet& set) {
            set.destroy(takt::if_alive(old));
            const Entity sapling = set.spawn("sapling", Tree{});
            set.set(sapling, &Tree::tag, sapling);
            set.insert(Harvests::row("year " + std::to_string(tick / 4)),
                       -static_cast<std::int64_t>(tick));
        }));
    }
    tick == 12 ? sim.disable("circle") : sim.enable("circle");
    sim.submit(sim.world().find("elder"), Pick{1});
}

inline void run(takt::Simulation& sim, int ticks) {
    for (; ticks != 0; --ticks) {
        sim.tick(std::chrono::milliseconds{sim.world().tick() * 11 % 41});
        tend(sim);
    }
}

}  // namespace orchard
