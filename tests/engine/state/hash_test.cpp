#include "support/toys.hpp"

#include <cstring>
#include <limits>
#include <set>

namespace test {
namespace {

struct Padded {
    std::int8_t small;
    std::int64_t large;
};
TAKT_DESCRIBE(Padded, small, large)

struct Reading {
    std::int32_t sensor;
    float value;
};
TAKT_DESCRIBE(Reading, sensor, value)

struct Precise {
    std::array<double, 2> values;
};
TAKT_DESCRIBE(Precise, values)

template <class T>
std::uint64_t hash_with(const T& row) {
    Simulation sim{Schedule{}};
    sim.spawn(T{});
    sim.spawn(row);
    return sim.hash();
}

TEST_CASE("padding bytes do not reach the hash") {
    const auto with_padding = [](int filler) {
        Schedule schedule;
        schedule.each("scribble", Stage::update, [filler](Padded& row) {
            std::memset(&row, filler, sizeof row);
            row.small = 1;
            row.large = 2;
        });
        Simulation sim{schedule};
        sim.spawn(Padded{});
        sim.tick();
        return sim.hash();
    };
    CHECK(with_padding(0x00) == with_padding(0xAB));
}

TEST_CASE("all NaNs hash alike, and the two zeros do not") {
    const float nan = std::numeric_limits<float>::quiet_NaN();
    const auto other_nan = std::bit_cast<float>(0xFFC01234U);
    CHECK(hash_with(Reading{1, nan}) == hash_with(Reading{1, other_nan}));
    CHECK(hash_with(Precise{{1, nan}}) == hash_with(Precise{{1, other_nan}}));
    CHECK(hash_with(Reading{1, nan}) != hash_with(Reading{2, nan}));
    CHECK(hash_with(Reading{1, 0.0F}) != hash_with(Reading{1, -0.0F}));
    // These bits would be NaNs if the field were a float.
    CHECK(hash_with(Reading{-1, 0}) != hash_with(Reading{-2, 0}));
}

TEST_CASE("equal worlds with different histories iterate and hash alike") {
    constexpr std::uint32_t count = 1300;
    Bench direct;
    for (std::uint32_t i = 0; i != count; ++i) {
        i % 3 == 0 ? direct.sim.spawn(Purse{i}, Point{1, 2}) : direct.sim.spawn();
        direct.edit([&](UpdateSet& set) { set.insert(Stock::row(std::to_string(i)), i); });
    }

    Bench winding;
    winding.edit([](UpdateSet& set) {
        for (std::uint32_t i = 0; i != count; ++i) {
            set.spawn(Link{}, Point{9, 9});
        }
    });
    std::vector<takt::World> held;
    for (std::uint32_t i = count; i-- != 0;) {
        const Entity entity{i, 0};
        winding.edit([&](UpdateSet& set) {
            set.remove<Link>(entity);
            set.remove<Point>(entity);
            set.insert(Stock::row("junk"), 1);
            set.insert(Stock::row(std::to_string(i)), 0);
            set.add(Stock::row(std::to_string(i)), i);
            set.remove(Stock::row("junk"));
            if (i % 3 == 0) {
                set.insert(entity, Point{1, 2});
                set.insert(entity, Purse{i});
            }
        });
        if (i % 100 == 0) {
            CHECK(held.emplace_back(winding.world()).hash() != 0);
        }
    }
    CHECK_FALSE(
        winding.sim.edit([](UpdateSet& set) { set.remove<Link>(set.spawn("ghost", Padded{})); })
            .accepted);

    CHECK(json_of(winding.world()) == json_of(direct.world()));
    CHECK(winding.sim.hash() == direct.sim.hash());
}

TEST_CASE("the hash covers all that can affect a later tick") {
    Schedule schedule;
    schedule.system("idle", Stage::update, [](takt::Events<Ping>) {});
    const auto start = [&](takt::Seed seed) {
        Simulation sim{schedule, {.seed = seed}};
        sim.spawn(Purse{1});
        sim.spawn(Purse{2});
        return sim;
    };
    const auto edit = [](Fill fill) {
        return [fill = std::move(fill)](Simulation& sim) { REQUIRE(sim.edit(fill).accepted); };
    };
    const std::vector<std::function<void(Simulation&)>> changes{
        [](Simulation&) {},
        [&](Simulation& sim) {
            sim = start({0, 1});
        },
        [](Simulation& sim) { sim.tick(takt::Duration{0}); },
        [](Simulation& sim) { sim.tick(takt::Duration{1}); },
        [](Simulation& sim) { sim.disable("idle"); },
        [](Simulation& sim) { sim.spawn(); },
        [](Simulation& sim) { sim.spawn("ann"); },
        [](Simulation& sim) { sim.set_resource(Purse{0}); },
        edit(pay({1, 0}, {0, 0}, 1)),  // The same rows, at each other's index.
        edit([](UpdateSet& set) { set.destroy(set.spawn()); }),  // Only a free slot's generation.
        edit([](UpdateSet& set) { set.emit(Ping{}); }),          // Only an event not yet seen.
        edit([](UpdateSet& set) { set.insert(Stock::row(""), 0); }),
    };
    std::set<std::uint64_t> hashes;
    for (const auto& change : changes) {
        Simulation sim = start({});
        hashes.insert(sim.hash());
        change(sim);
        hashes.insert(sim.hash());
    }
    CHECK(hashes.size() == changes.size());
}

}  // namespace
}  // namespace test
