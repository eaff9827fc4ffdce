// A page changes its shape with the number of its rows, which nothing may show.

#include "support/toys.hpp"

#include <map>
#include <numeric>

namespace test {
namespace {

struct Label {
    std::string text;
};
TAKT_DESCRIBE(Label, text)

constexpr std::uint32_t crowd = 1600;

/// The coins of each index that has a purse and a label.
using Expected = std::map<std::uint32_t, std::int64_t>;

/// Short ones live inside their string, and long ones on the heap.
std::string label_for(std::uint32_t index) {
    return std::string(index % 2 == 0 ? 1 : 40, 'x') + std::to_string(index);
}

void check_rows(const takt::World& world, const Expected& expected) {
    Expected visited;
    world.each([&](Entity entity, const Purse& purse, const Label& label) {
        visited[entity.index] = label.text == label_for(entity.index) ? purse.coins : -1;
    });
    Expected found;
    for (std::uint32_t index = 0; index != crowd; ++index) {
        if (const auto* purse = world.try_get<Purse>({index, 0})) {
            found[index] = purse->coins;
        }
    }
    CHECK(visited == expected);
    CHECK(found == expected);
}

/// A purse grows by its label's length, unless that takes it to a multiple of 7.
Schedule growing(bool guarded) {
    Schedule schedule;
    schedule.each("grow", Stage::update,
                  [guarded](Purse& purse, const Label& label, const Point* point) noexcept {
                      const std::int64_t more =
                          purse.coins + std::ssize(label.text) + (point == nullptr ? 0 : point->x);
                      purse.coins = guarded || more % 7 != 0 ? more : purse.coins;
                  });
    if (guarded) {
        schedule.invariant("no sevens",
                           [](const Purse& purse, const Label&) { return purse.coins % 7 != 0; });
    }
    return schedule;
}

TEST_CASE("rows are found, rewritten and hashed alike as their pages thin out and fill up") {
    const bool guarded = GENERATE(false, true);
    Simulation sim{growing(guarded), quiet()};
    for (std::uint32_t index = 0; index != crowd; ++index) {
        index % 50 == 0 ? sim.spawn(Point{static_cast<std::int32_t>(index), 0}) : sim.spawn();
    }
    takt::Rng rng{takt::Seed{3}};
    std::vector<std::uint32_t> indices(crowd);
    std::iota(indices.begin(), indices.end(), 0);
    Expected expected;
    for (const double share : {0.01, 0.2, 0.3, 1.0, 0.2, 0.15, 0.05, 0.004, 0.0, 0.1}) {
        CAPTURE(guarded, share);
        const takt::World before = sim.world();
        const Expected expected_before = expected;
        rng.shuffle(indices);
        REQUIRE(sim.edit([&](UpdateSet& set) {
                       for (const std::uint32_t index : indices) {
                           const bool stays = rng.chance(share);
                           if (stays && expected.emplace(index, 7 * index + 1).second) {
                               set.insert(Entity{index, 0}, Purse{expected[index]});
                               set.insert(Entity{index, 0}, Label{label_for(index)});
                           } else if (!stays && expected.erase(index) != 0) {
                               set.remove<Purse>(Entity{index, 0});
                               set.remove<Label>(Entity{index, 0});
                           }
                       }
                   })
                    .accepted);
        sim.tick();
        for (auto& [index, coins] : expected) {
            const std::int64_t more =
                coins + std::ssize(label_for(index)) + (index % 50 == 0 ? index : 0);
            coins = more % 7 == 0 ? coins : more;
        }
        check_rows(sim.world(), expected);
        check_rows(before, expected_before);
        CHECK(takt::Archive::from_bytes(sim.save()).world().hash() == sim.hash());
    }
}

TEST_CASE("a rejected set puts back the rows that it took from a sparse page") {
    Simulation sim{Schedule{}};
    Expected expected;
    for (std::uint32_t index = 0; index != crowd; ++index) {
        if (index % 31 == 0) {
            sim.spawn(Purse{expected[index] = index}, Label{label_for(index)});
        } else {
            sim.spawn();
        }
    }
    const std::uint64_t hash = sim.hash();
    const auto edit = sim.edit([&](UpdateSet& set) {
        for (std::uint32_t index = 0; index != crowd; ++index) {
            const Entity entity{index, 0};
            expected.contains(index) ? set.destroy(entity) : set.insert(entity, Label{"new"});
        }
        set.remove<Point>(Entity{1, 0});
    });
    CHECK(edit.code == Code::absent);
    check_rows(sim.world(), expected);
    CHECK(sim.hash() == hash);
}

}  // namespace
}  // namespace test
